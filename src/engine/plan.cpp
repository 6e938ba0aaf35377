// Builds a plan's steps, and checks their types.
#include "mimsy/engine/plan.h"

#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::engine {
namespace {

using Scope = Step::Scope;

// A shard builds steps from what anyone may have sent, and mimsy.repeat() from its arguments.
[[noreturn]] void throw_type_mismatch(std::string_view name) {
  throw Error(sqlstate::kTypeMismatch, "\"{}\" cannot take these arguments", abbreviate(name));
}

bool fits(const Term& term, Kind kind) {
  const auto* period = std::get_if<Period>(&term);
  switch (kind) {
    case Kind::kSeries:
    case Kind::kWhole: return std::holds_alternative<Ref>(term);
    case Kind::kOperand: return period == nullptr && !std::holds_alternative<Date>(term);
    case Kind::kNumber: return std::holds_alternative<double>(term);
    case Kind::kDays:
    case Kind::kInteger: return period != nullptr && std::holds_alternative<int>(*period);
    case Kind::kUnit: return period != nullptr && std::holds_alternative<Span>(*period);
    case Kind::kDate: return std::holds_alternative<Date>(term);
    default: return period != nullptr;
  }
}

// The scope that a form has before its inputs are considered.
Scope own_scope(const Step::Form& form) {
  const auto per_stock_if = [](bool is_so) { return is_so ? Scope::kStock : Scope::kQuery; };
  return std::visit(
      Overloaded{
          [&](const Read& read) { return per_stock_if(!read.symbol); },
          [&](const Pick& pick) {
            return per_stock_if(pick.key.kind != Key::Kind::kNone && !pick.key.symbol);
          },
          [&](const Given& given) { return per_stock_if(given.is_per_stock); },
          [&](const PortfolioSeries& of) { return per_stock_if(of.is_of_stock && !of.symbol); },
          [](const Membership&) { return Scope::kStock; },
          [](const OnRows&) { return Scope::kRow; }, [](const auto&) { return Scope::kQuery; }},
      form);
}

// The rows of a repeat are not days in order, so only an operation on single days applies to them.
bool is_sound(const Call& call, Scope scope, const Steps& steps) {
  const std::vector<Ref> inputs = inputs_of(call);
  const auto is_on_rows = [&](Ref input) { return steps[input].scope == Scope::kRow; };
  return !inputs.empty() &&
         std::ranges::equal(call.arguments, call.operation->parameters, fits, {},
                            &Parameter::kind) &&
         (scope != Scope::kRow ||
          (call.operation->needs == Needs::kSameDay && std::ranges::all_of(inputs, is_on_rows)));
}

Step typed(Step::Form form, const Steps& steps) {
  Step step{std::move(form), Step::Type::kSeries, {}};
  step.scope = own_scope(step.form);
  const auto* sql = step.as<SqlExpression>();
  if (step.as<CrossSection>() != nullptr || (sql != nullptr && sql->by_symbol)) {
    step.type = Step::Type::kSeriesByKey;
    return step;
  }
  const auto* call = step.as<Call>();
  const auto wanted = step.as<Pick>() != nullptr ? Step::Type::kSeriesByKey : Step::Type::kSeries;
  for (const Ref input : inputs_of(step.form)) {
    if (steps[input].type != wanted || (steps[input].scope == Scope::kRow && call == nullptr))
      throw_type_mismatch(name_of(step));
    step.scope = std::max(step.scope, steps[input].scope);
  }
  if (call != nullptr && !is_sound(*call, step.scope, steps)) throw_type_mismatch(name_of(step));
  return step;
}

std::string described(std::string series, const View& view) {
  const Periods& periods = view.periods;
  if (view.shares == Shares::kAsStored) series.insert(0, "raw ");
  if (periods.is_trailing()) {
    series.insert(0,
                  fmt::format("trailing {} {} {} of ", periods.count * std::max(periods.months, 1),
                              periods.months == 0 ? "period" : "month",
                              kTrailingFolds.at(static_cast<size_t>(periods.fold))));
  }
  if (periods.back != 0) series += fmt::format(" {} periods ago", periods.back);
  if (periods.is_first_reported) series += " as first reported";
  return view.currency.empty() ? series : series + " in " + view.currency;
}

}  // namespace

Ref Steps::add(Step::Form form) {
  if (const auto known = known_.find(form); known != known_.end()) return {known->second};
  if (size() == most_) {
    throw Error(sqlstate::kTooComplex, "query needs more than {} operations", most_);
  }
  if (std::holds_alternative<CrossSection>(form) && ++cross_sections_ > kMostCrossSections) {
    throw Error(sqlstate::kTooComplex, "query goes across stocks more than {} times",
                kMostCrossSections);
  }
  steps_.push_back(typed(form, *this));
  return {known_[std::move(form)] = size() - 1};
}

Ref Steps::call(std::string_view operation, std::vector<Term> arguments) {
  const Operation* found = find_operation(operation, arguments.size());
  if (found == nullptr) throw_type_mismatch(operation);
  return add(Call{found, std::move(arguments)});
}

const Rows& Pass::rows() const {
  const auto* summary = std::get_if<EventSummary>(&output);
  return summary != nullptr ? summary->events : std::get<Rows>(output);
}

Key Pass::key() const {
  return std::visit(Overloaded{[](const auto&) { return Key{}; },
                               [](const EventSummary& summary) { return summary.label; },
                               [](const CrossSection& section) { return section.key; }},
                    output);
}

std::vector<Ref> roots_of(const Pass& pass) {
  std::vector<Ref> roots = inputs_of(pass.output);
  roots.insert(roots.end(), pass.prefilters.begin(), pass.prefilters.end());
  if (pass.stocks && pass.stocks->chosen) roots.push_back(*pass.stocks->chosen);
  return roots;
}

std::vector<Ref> steps_needed(const Steps& steps, std::span<const Ref> roots,
                              const std::function<bool(Ref)>& looks_into) {
  std::set<Ref> needed;
  for (std::vector<Ref> left(roots.begin(), roots.end()); !left.empty();) {
    const Ref next = left.back();
    left.pop_back();
    if (needed.insert(next).second && looks_into(next))
      for_each_input(steps[next].form, [&](Ref input) { left.push_back(input); });
  }
  return {needed.begin(), needed.end()};
}

std::string name_of(const Step& step) {
  return std::visit<std::string>(
      Overloaded{
          [](const Read& read) {
            return described(read.property + (read.symbol ? " of " + *read.symbol : ""), read.view);
          },
          [](const Call& call) { return call.operation->name; },
          [](const OnRows& rows) {
            if (!rows.since_event) return std::string("value on each row");
            return std::string(rows.since_event == Arithmetic::kSubtract ? kMoveSinceEvent
                                                                         : kPercentSinceEvent);
          },
          [](const Given&) { return "given"; },
          [](const SingleDay& single) { return format_day(single.day); },
          [](const Membership& member) { return "membership of " + member.group; },
          [](const PortfolioSeries& of) {
            return described(of.is_of_stock
                                 ? fmt::format("{} of {} in portfolio {}", of.function,
                                               of.symbol.value_or("stock"), of.portfolio)
                                 : fmt::format("portfolio {} of {}", of.function, of.portfolio),
                             {.currency = of.currency});
          },
          [](const SqlExpression& sql) { return sql.name; },
          [](const CrossSection& section) {
            return std::string(section.method->name) + " across stocks";
          },
          [](const Pick&) { return "pick"; }, [](const Recurrence&) { return "recurrence"; }},
      step.form);
}

}  // namespace mimsy::engine
