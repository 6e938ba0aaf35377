// Divides a pass between home and the shards.
#include "mimsy/language/division.h"

#include <fmt/core.h>

namespace mimsy::language {
namespace {

// Whether each step is needed, if those that are `given` need nothing.
std::vector<bool> steps_needed(const Plan& plan, std::span<const Term> results,
                               const std::function<bool(const Step&)>& is_given) {
  std::vector<bool> needed(plan.steps.size());
  const auto need = [&](std::span<const Term> terms) {
    for (const Term& term : terms) {
      if (const auto* ref = std::get_if<Ref>(&term)) needed[ref->step] = true;
    }
  };
  need(results);
  for (size_t i = needed.size(); i-- > 0;) {
    if (needed[i] && !is_given(plan.steps[i])) need(plan.steps[i].arguments);
  }
  return needed;
}

}  // namespace

std::vector<Ref> sections_of(const Plan& plan) {
  std::vector<Term> results = plan.results();
  if (plan.stocks) results.emplace_back(*plan.stocks);
  const std::vector<bool> needed = steps_needed(plan, results, [](const Step&) { return false; });
  std::vector<Ref> sections;
  for (size_t i = 0; i < needed.size(); ++i) {
    if (needed[i] && plan.steps[i].function == kSection) sections.push_back({i});
  }
  return sections;
}

std::pair<Plan, SectionCall> pass_for(Plan plan, Ref section) {
  enum { kStocks, kMethod, kCount, kKey, kSeries, kFirst, kLast };
  const std::vector<Term> given = plan.steps[section.step].arguments;
  plan.stocks = std::get<Ref>(given[kStocks]);
  plan.columns = {given[kKey],
                  plan.steps.call("between", {given[kSeries], given[kFirst], given[kLast]})};
  plan.gates.clear();
  return {std::move(plan), SectionCall{std::get<std::string>(given[kMethod]),
                                       std::get<int>(std::get<Period>(given[kCount]))}};
}

void settle_section(Plan& plan, Ref section, int64_t handle) {
  Step& step = plan.steps[section.step];
  step.function = kVerbatim;
  step.arguments = {Sql{fmt::format("CAST('{}' AS bigint)", handle)}};
}

Division divide(const Plan& pass, const std::function<bool(const std::string& property)>& is_away) {
  const auto is_lent = [&](const Step& step) {
    if (!step.per_stock) return true;
    if (step.is_read()) return !is_away(std::get<std::string>(step.arguments[1]));
    return find_operation(step.function, step.arguments.size()) == nullptr;
  };
  const std::vector<bool> needed = steps_needed(pass, pass.columns, is_lent);

  Division division{pass, 0, {}, {}};
  Plan& home = division.home;
  Plan& away = division.away;
  home.columns = {CurrentStock{}, std::string()};
  home.gates.clear();
  away.stocks = away.steps.call(kLentStocks, {});
  std::vector<Term> shared;
  std::vector<Ref> places(needed.size());
  const auto moved = [&](std::vector<Term> terms) {
    for (Term& term : terms) {
      if (auto* ref = std::get_if<Ref>(&term)) *ref = places[ref->step];
    }
    return terms;
  };
  for (size_t i = 0; i < needed.size(); ++i) {
    if (!needed[i]) continue;
    const Step& step = pass.steps[i];
    if (!is_lent(step)) {
      places[i] = away.steps.call(step.function, moved(step.arguments));
      if (step.is_read()) division.properties.insert(std::get<std::string>(step.arguments[1]));
    } else if (step.function == "label") {
      places[i] = away.steps.call(kLentLabel, {CurrentStock{}});
      home.columns[Division::kLabel] = Ref{i};
    } else if (step.per_stock) {
      places[i] = away.steps.call(
          kLent, {Period(static_cast<int>(division.series_per_stock++)), CurrentStock{}});
      home.columns.emplace_back(Ref{i});
    } else {
      places[i] = away.steps.call(kLent, {Period(static_cast<int>(shared.size()))});
      shared.emplace_back(Ref{i});
    }
  }
  home.columns.insert(home.columns.end(), shared.begin(), shared.end());
  away.columns = moved(pass.columns);
  away.gate_dates = pass.gate_dates;
  for (const Ref gate : pass.gates) away.gates.push_back(places[gate.step]);
  return division;
}

}  // namespace mimsy::language
