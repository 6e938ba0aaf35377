// Turns the conditions that have days of their own into steps.
#include "mimsy/language/tests.h"

#include "mimsy/error.h"
#include "mimsy/language/conditions.h"
#include "mimsy/series/operands.h"

namespace mimsy::language {
namespace {

std::string_view function_for(Comparison op) {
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

std::string_view function_for(Cross::Side side) {
  if (side == Cross::Side::kEither) return "crosses";
  return side == Cross::Side::kAbove ? "crosses_above" : "crosses_below";
}

class TestPlanner {
 public:
  explicit TestPlanner(ExpressionPlanner& expressions) : expressions_(expressions) {}

  Test plan(const Compare& test) {
    const auto [left, right] = expressions_.plan_pair(*test.left, *test.right);
    if (!is_series(left) && !is_series(right)) {
      return compare_constants(test.op, constant_of(left), constant_of(right));
    }
    const Ref daily = compare(test.op, left, right);
    if (!test.stretch) return daily;
    const auto& [from, to, window] = *test.stretch;
    return window
               ? expressions_.call("throughout", {daily, reversed(from)})
               : expressions_.call("throughout", {daily, from, expressions_.end_of(*test.stretch)});
  }

  Test plan(const Cross& test) {
    const auto [left, right] = expressions_.plan_pair(*test.left, *test.right);
    if (!is_series(left) && !is_series(right)) expressions_.plan_series(*test.right, "a cross");
    std::vector<Term> arguments{left, right};
    if (test.stretch) {
      arguments.insert(arguments.end(), {test.stretch->from, expressions_.end_of(*test.stretch)});
    }
    return expressions_.call(function_for(test.side), std::move(arguments));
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
    const Stretch stretch = test.stretch.value_or(Stretch{-1, 0, true});
    return {expressions_.shift(series, stretch.from), expressions_.shift(series, stretch.to)};
  }

  Ref moves(Ends series, const Change& test) {
    return compare(test.up ? Comparison::kGreater : Comparison::kLess, series.end, series.start);
  }

  Term move(Ends series) {
    return expressions_.calculate(Arithmetic::kSubtract, series.end, series.start);
  }

  Ref compare(Comparison op, const Term& left, const Term& right) {
    return expressions_.call(function_for(op), {left, right});
  }

  Ref both(Ref a, Ref b) { return expressions_.call("both", {a, b}); }

  void suggest_by() {
    expressions_.notice(
        R"(a change against a series compares the two moves; to use the series as an amount, )"
        R"(write "by", as in "is up by more than")");
  }

  ExpressionPlanner& expressions_;
};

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
  if (const auto* compare = std::get_if<Compare>(&node.form)) return planner.plan(*compare);
  if (const auto* change = std::get_if<Change>(&node.form)) return planner.plan(*change);
  return planner.plan(std::get<Cross>(node.form));
}

}  // namespace mimsy::language
