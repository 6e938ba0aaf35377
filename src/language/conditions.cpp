// Turns resolved conditions into steps.
#include "mimsy/language/conditions.h"

#include "mimsy/language/planner.h"
#include "mimsy/series/series.h"

namespace mimsy::language {
namespace {

std::string_view cross_operation(Cross::Side side) {
  if (side == Cross::Side::kEither) return "crosses";
  return side == Cross::Side::kAbove ? "crosses_above" : "crosses_below";
}

class TestPlanner {
 public:
  explicit TestPlanner(ExpressionPlanner& expressions) : expressions_(expressions) {}

  Test plan(const Compare& test, std::optional<Ref> days = {}) {
    const auto [left, right] = expressions_.plan_pair(*test.left, *test.right, days);
    if (!is_series(left) && !is_series(right)) {
      return compare_constants(test.op, constant_of(left), constant_of(right));
    }
    const Ref daily = compare(test.op, left, right);
    if (!test.period) return daily;
    const auto& [from, to, window] = *test.period;
    return window
               ? expressions_.call("throughout", {daily, reversed(from)})
               : expressions_.call("throughout", {daily, from, expressions_.end_of(*test.period)});
  }

  Test plan(const Cross& test) {
    const auto [left, right] = expressions_.plan_pair(*test.left, *test.right);
    if (!is_series(left) && !is_series(right)) expressions_.plan_series(*test.right, "a cross");
    std::vector<Term> arguments{left, right};
    if (test.period) {
      arguments.insert(arguments.end(), {test.period->from, expressions_.end_of(*test.period)});
    }
    return expressions_.call(cross_operation(test.side), std::move(arguments));
  }

  Test plan(const Change& test) {
    const Ref series = expressions_.plan_series(*test.subject, "a change");
    const Ends subject = ends(series, test);
    const Ref moved = moves(subject, test);
    if (!test.amount) return moved;

    // Going down by more is ending up lower.
    const Change::Amount& amount = *test.amount;
    const Comparison op = test.up ? amount.op : mirrored(amount.op);
    const Term size = expressions_.plan(*amount.size, series);
    if (is_series(size) && !amount.percent && !amount.by) {
      if (!amount.size->is<Read, PortfolioRead, Lookup>()) suggest_by();
      const Ends other = ends(std::get<Ref>(size), test);
      return both(both(moved, moves(other, test)), compare(op, move(subject), move(other)));
    }
    const Term step = test.up ? size : expressions_.calculate(Arithmetic::kMultiply, -1.0, size);
    const Term threshold = expressions_.calculate(
        amount.percent ? Arithmetic::kAddPercent : Arithmetic::kAdd, subject.start, step);
    const Ref beyond = compare(op, subject.end, threshold);
    // To have moved by more than nothing is to have moved.
    return amount.op == Comparison::kGreater && constant_of(size) >= 0 ? beyond
                                                                       : both(moved, beyond);
  }

 private:
  struct Ends {
    Ref start;
    Ref end;
  };

  Ends ends(Ref series, const Change& test) {
    const TestPeriod period = test.period.value_or(TestPeriod{-1, 0, true});
    return {expressions_.shift(series, period.from), expressions_.shift(series, period.to)};
  }

  Ref moves(Ends series, const Change& test) {
    return compare(test.up ? Comparison::kGreater : Comparison::kLess, series.end, series.start);
  }

  Term move(Ends series) {
    return expressions_.calculate(Arithmetic::kSubtract, series.end, series.start);
  }

  Ref compare(Comparison op, const Term& left, const Term& right) {
    return expressions_.call(operation_for(op), {left, right});
  }

  Ref both(Ref a, Ref b) { return expressions_.call("both", {a, b}); }

  void suggest_by() {
    expressions_.notice(
        R"(a change against a series compares the two moves; to use the series as an amount, )"
        R"(write "by", as in "is up by more than")");
  }

  ExpressionPlanner& expressions_;
};

Ref judge(ConditionPlanner& planner, ExpressionPlanner& expressions, std::vector<Ref> days) {
  days.insert(days.end(), planner.own_days().begin(), planner.own_days().end());
  const Ref dates = expressions.union_of(days);
  return planner.plan(dates, true).value_or(dates);
}

}  // namespace

Test plan_test(const Node& node, ExpressionPlanner& expressions) {
  if (const auto* held = std::get_if<Held>(&node.form)) {
    const Ref entry = plan_events(*held->left, expressions);
    return expressions.call("held", {entry, plan_events(*held->right, expressions)});
  }
  if (const auto* first = std::get_if<FirstDay>(&node.form)) {
    const Ref events = plan_events(*first->condition, expressions, true);
    return expressions.call(first->on ? "first_on_or_after" : "first_after",
                            {events, expressions.calendar(node)});
  }
  TestPlanner planner(expressions);
  const auto plan_in_bars = [&](auto test) {
    if (test.period) {
      for (Period* end : {&test.period->from, &test.period->to})
        *end = expressions.in_bars(*end, node.bars);
    }
    return planner.plan(test);
  };
  if (const auto* compare = std::get_if<Compare>(&node.form)) return plan_in_bars(*compare);
  if (const auto* change = std::get_if<Change>(&node.form)) return plan_in_bars(*change);
  return plan_in_bars(std::get<Cross>(node.form));
}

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
  } else if (node.is<HasLabel>() || node.dates == Node::Dates::kFigure) {
    return;  // It is the same on any date, and so has no days of its own.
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
  if (const auto* label = std::get_if<HasLabel>(&node.form)) {
    const Ref member = expressions_.add(engine::Membership{label->value, label->column.text});
    return on_dates("among",
                    expressions_.call("during", {expressions_.call("known", {dates_}), member}));
  }
  const Test test = node.dates == Node::Dates::kFigure
                        ? TestPlanner(expressions_).plan(std::get<Compare>(node.form), dates_)
                        : tests_.at(&node);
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

std::string_view operation_for(Comparison op) {
  switch (op) {
    case Comparison::kLess: return "less_than";
    case Comparison::kAtMost: return "at_most";
    case Comparison::kEqual: return "exactly";
    case Comparison::kUnequal: return "other_than";
    case Comparison::kAtLeast: return "at_least";
    case Comparison::kGreater: return "more_than";
  }
  return {};
}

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
      days.push_back(expressions.add(engine::SingleDay{date->range.first}));
    }
  }
  if (on_every_date && !planner.dates().empty()) {
    days.push_back(expressions.call("every_date", {expressions.calendar(condition)}));
  }
  return judge(planner, expressions, std::move(days));
}

}  // namespace mimsy::language
