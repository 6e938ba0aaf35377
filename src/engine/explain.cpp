// A plan in words.
#include "mimsy/engine/explain.h"

#include <fmt/format.h>
#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::engine {
namespace {

std::string text_of(const Term& term) {
  return std::visit<std::string>(
      Overloaded{[](Ref ref) { return fmt::format("${}", ref.step + 1); },
                 [](double number) { return fmt::format("{}", number); },
                 [](NoValue) { return "no value"; }, [](Date date) { return format_day(date.day); },
                 [](Period period) {
                   const auto* span = std::get_if<Span>(&period);
                   if (span == nullptr) return std::to_string(std::get<int>(period));
                   return fmt::format("{} months {} days", span->months, span->days);
                 }},
      term);
}

std::string dates_in(DayRange dates) {
  return dates == DayRange{}
             ? ""
             : fmt::format(" from {} to {}", format_day(dates.first), format_day(dates.last));
}

std::string by(const Key& key) {
  if (key.kind == Key::Kind::kNone) return "";
  return " by " + (key.kind == Key::Kind::kLabel ? key.column : "symbol") +
         (key.symbol ? " of " + *key.symbol : "");
}

std::string text_of(const Step& step) {
  if (const auto* read = step.as<Read>()) {
    return "read " + name_of(step) + dates_in(read->dates) +
           (read->margin == 0 ? "" : fmt::format(", and {} days around", read->margin));
  }
  std::vector<std::string> arguments;
  if (const auto* call = step.as<Call>()) {
    for (const Term& argument : call->arguments) arguments.push_back(text_of(argument));
  } else {
    for (const Ref input : inputs_of(step.form)) arguments.push_back(text_of(input));
  }
  const auto* pick = step.as<Pick>();
  return name_of(step) +
         (arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ", "))) +
         (pick != nullptr ? by(pick->key) : "");
}

std::string text_of(const StockSet& stocks) {
  switch (stocks.kind) {
    case StockSet::Kind::kStocksAndFunds: return "all stocks and funds";
    case StockSet::Kind::kEverySymbol: return "every symbol";
    case StockSet::Kind::kGroup: return "group " + stocks.group;
    case StockSet::Kind::kChosen: return "those chosen by " + text_of(*stocks.chosen);
    case StockSet::Kind::kList: break;
  }
  return fmt::format("a list of {}", stocks.symbols.size());
}

std::string text_of(const Pass& pass) {
  if (const auto* section = std::get_if<CrossSection>(&pass.output)) {
    return fmt::format("{}{} of {}{}{}", section->method->name,
                       section->count == 0 ? "" : fmt::format(" {}", section->count),
                       text_of(section->series), by(section->key), dates_in(section->dates));
  }
  if (std::holds_alternative<BacktestInputs>(pass.output)) {
    std::vector<std::string> inputs;
    for (const Ref input : sorted_unique(inputs_of(pass.output))) inputs.push_back(text_of(input));
    return fmt::format("backtest of {}", fmt::join(inputs, ", "));
  }
  const Rows& rows = pass.rows();
  std::vector<std::string> values;
  for (const Attribute& attribute : rows.attributes) values.push_back(text_of(attribute.value));
  return fmt::format("{} of {} when {}{}",
                     std::holds_alternative<Rows>(pass.output) ? "rows" : "summary",
                     fmt::join(values, ", "), text_of(rows.dates),
                     rows.anchor ? ", repeated along " + text_of(*rows.anchor) : "");
}

std::vector<StepReport> reports_on(const Steps& steps, std::span<const Ref> order,
                                   std::span<const StepStatistics> statistics) {
  std::vector<StepReport> reports;
  for (const Ref ref : order) {
    reports.push_back({ref, text_of(steps[ref]), false, steps[ref].as<SqlExpression>(),
                       statistics.empty() ? nullptr : &statistics[ref.step]});
  }
  return reports;
}

PassReport report_on(const Steps& steps, const Pass& pass, const PassStatistics* statistics) {
  const Program program = program_for(steps, pass);
  PassReport report{
      text_of(pass), pass.stocks ? text_of(*pass.stocks) : "",
      reports_on(steps, program.order(),
                 statistics != nullptr ? statistics->steps : std::span<const StepStatistics>()),
      statistics};
  for (StepReport& step : report.steps) {
    step.is_prefilter = std::ranges::count(pass.prefilters, step.step) != 0;
    if (const std::optional<Ref> guard = program.guard_of(step.step))
      step.text += " where " + text_of(*guard);
  }
  std::ranges::move(
      reports_on(steps, Program(steps, Step::Scope::kRow, {inputs_of(pass.output)}).order(), {}),
      std::back_inserter(report.steps));
  return report;
}

}  // namespace

PlanReport report_on(const Plan& plan, const PlanStatistics* statistics) {
  const bool has_run = statistics != nullptr;
  PlanReport report{reports_on(plan.steps, program_for_query(plan).order(),
                               has_run ? statistics->steps : std::span<const StepStatistics>()),
                    {}};
  for (const StepReport& each : report.steps) {
    const auto* section = plan.steps[each.step].as<CrossSection>();
    if (section == nullptr) continue;
    const bool was_made = has_run && statistics->cross_sections.contains(each.step);
    report.passes.push_back(
        report_on(plan.steps, Pass::of(*section),
                  was_made ? &statistics->cross_sections.at(each.step) : nullptr));
    report.passes.back().output += ", as " + text_of(each.step);
  }
  report.passes.push_back(
      report_on(plan.steps, plan.answer, has_run ? &statistics->answer : nullptr));
  return report;
}

}  // namespace mimsy::engine
