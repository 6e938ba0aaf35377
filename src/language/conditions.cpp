// Turns conditions into steps.
#include "mimsy/language/conditions.h"

#include <fmt/format.h>

#include "mimsy/language/pushdown.h"

namespace mimsy::language {

ConditionPlanner::ConditionPlanner(const Node& condition, ExpressionPlanner& expressions)
    : condition_(condition), expressions_(expressions) {
  plan_tests(condition);
}

void ConditionPlanner::plan_tests(const Node& node) {
  if (node.is<Logic, Not>()) {
    for_each_child(node.form, [&](const NodePtr& child) { plan_tests(*child); });
  } else if (const auto* match = std::get_if<Match>(&node.form)) {
    const Ref rows = std::get<Ref>(expressions_.plan(match->rows));
    if (match->dated) own_days_.push_back(rows);
    tests_.emplace(&node, rows);
    needs_calendar_ = true;
  } else if (node.is<Missing>()) {
    needs_calendar_ = true;
  } else if (node.is<DateIn, DateField>()) {
    date_conditions_.push_back(&node);
  } else if (!node.is<PeriodEdge>()) {
    const Test& test = tests_.emplace(&node, plan_test(node, expressions_)).first->second;
    if (const auto* series = std::get_if<Ref>(&test)) own_days_.push_back(*series);
  }
}

std::optional<Ref> ConditionPlanner::plan(Ref dates, bool exact, DayRange range) {
  dates_ = dates;
  range_ = range;
  return plan_logic(condition_, exact);
}

// Where false need not differ from unknown, "both" serves, and costs less.
std::optional<Ref> ConditionPlanner::plan_logic(const Node& node, bool exact) {
  if (const auto* logic = std::get_if<Logic>(&node.form)) {
    const std::optional<Ref> left = plan_logic(*logic->left, exact);
    const std::optional<Ref> right = plan_logic(*logic->right, exact);
    if (left && right) {
      return expressions_.call(!logic->conjunction ? "or"
                               : exact             ? "and"
                                                   : "both",
                               {*left, *right});
    }
    if (!logic->conjunction) return {};
    return left ? left : right;
  }
  if (const auto* negation = std::get_if<Not>(&node.form)) {
    const std::optional<Ref> operand = plan_logic(*negation->operand, true);
    return operand ? expressions_.call("not", {*operand}) : never();
  }
  return plan_part(node);
}

std::optional<Ref> ConditionPlanner::plan_part(const Node& node) {
  const auto on_dates = [&](std::string_view function, const Term& other) {
    return expressions_.call(function, {dates_, other});
  };
  if (const auto* date = std::get_if<DateIn>(&node.form)) {
    if (date->range.first <= range_.first && date->range.last >= range_.last) return {};
    const auto [first, last] = ends_of(date->range);
    return expressions_.call("date_between", {dates_, first, last});
  }
  if (const auto* field = std::get_if<DateField>(&node.form)) {
    return on_dates(field->month ? "in_month" : "on_weekday", Period(field->number));
  }
  if (const auto* edge = std::get_if<PeriodEdge>(&node.form)) {
    const Ref days = edge->operand ? expressions_.plan_series(*edge->operand, "a calendar")
                                   : expressions_.calendar(node);
    return on_dates("among", expressions_.call(edge->last ? "last_day" : "first_day",
                                               {days, Period(edge->unit)}));
  }
  if (const auto* missing = std::get_if<Missing>(&node.form)) {
    const Term value = expressions_.plan(*missing->operand, dates_);
    if (!is_series(value))
      return std::holds_alternative<NoValue>(value) ? std::nullopt : std::optional(never());
    return expressions_.call("not", {on_dates("among", expressions_.call("known", {value}))});
  }
  const Test& test = tests_.at(&node);
  if (const auto* match = std::get_if<Match>(&node.form)) {
    return on_dates(match->dated ? "among" : "if_any", std::get<Ref>(test));
  }
  if (const auto* series = std::get_if<Ref>(&test)) return *series;
  const Verdict verdict = std::get<Verdict>(test);
  if (!verdict) return on_dates("exactly", NoValue{});
  return *verdict ? std::nullopt : std::optional(never());
}

Ref ConditionPlanner::never() {
  return expressions_.call("not", {expressions_.call("known", {dates_})});
}

namespace {

Ref judge(ConditionPlanner& planner, ExpressionPlanner& expressions, std::vector<Ref> days) {
  days.insert(days.end(), planner.own_days().begin(), planner.own_days().end());
  const Ref dates = expressions.union_of(days);
  return planner.plan(dates, true).value_or(dates);
}

}  // namespace

Ref plan_condition(const Node& condition, ExpressionPlanner& expressions, std::vector<Ref> others) {
  ConditionPlanner planner(condition, expressions);
  if (others.empty() && planner.needs_calendar()) others.push_back(expressions.calendar(condition));
  return judge(planner, expressions, std::move(others));
}

Ref plan_events(const Node& condition, ExpressionPlanner& expressions, bool on_every_date) {
  ConditionPlanner planner(condition, expressions);
  std::vector<Ref> days;
  if (planner.needs_calendar()) days.push_back(expressions.calendar(condition));
  for (const Node* part : planner.dates()) {
    const auto* date = std::get_if<DateIn>(&part->form);
    if (date != nullptr && date->range.first == date->range.last && !on_every_date) {
      days.push_back(expressions.call(
          kVerbatim,
          {Sql{fmt::format("CAST('{{{}: 1}}' AS mimsy.series)", format_day(date->range.first))}}));
    }
  }
  if (on_every_date && !planner.dates().empty()) {
    days.push_back(expressions.call("every_date", {expressions.calendar(condition)}));
  }
  return judge(planner, expressions, std::move(days));
}

}  // namespace mimsy::language
