// Turns comparisons, changes and crosses into steps.
#include "mimsy/language/tests.h"

#include <algorithm>

#include "mimsy/error.h"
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
  TestPlanner(ExpressionPlanner& expressions, Plan& plan)
      : expressions_(expressions), plan_(plan) {}

  Test plan(const Compare& test) {
    const Term left = expressions_.plan(*test.left);
    const Term right = expressions_.plan(*test.right);
    if (!is_series(left) && !is_series(right)) {
      return compare_constants(test.op, constant_of(left), constant_of(right));
    }
    const Ref daily = compare(test.op, left, right);
    if (!test.stretch) return daily;
    const auto& [from, to, window] = *test.stretch;
    return window ? plan_.steps.call("throughout", {daily, reversed(from)})
                  : plan_.steps.call("throughout", {daily, from, to});
  }

  Test plan(const Cross& test) {
    const Term left = expressions_.plan(*test.left);
    std::vector<Term> arguments{left, is_series(left)
                                          ? expressions_.plan(*test.right)
                                          : expressions_.plan_series(*test.right, "a cross")};
    if (test.stretch) arguments.insert(arguments.end(), {test.stretch->from, test.stretch->to});
    return plan_.steps.call(function_for(test.side), std::move(arguments));
  }

  Test plan(const Change& test) {
    const Ends subject = ends(expressions_.plan_series(*test.subject, "a change"), test);
    const Ref moved = moves(subject, test);
    if (!test.amount) return moved;

    // Going down by more is ending up lower.
    const Change::Amount& amount = *test.amount;
    const Comparison op = test.up ? amount.op : mirrored(amount.op);
    const Term size = expressions_.plan(*amount.size);
    if (is_series(size) && !amount.percent && !amount.by) {
      if (!amount.size->is<Read, PortfolioRead, Lookup>()) suggest_by();
      const Ends other = ends(std::get<Ref>(size), test);
      return both(both(moved, moves(other, test)), compare(op, move(subject), move(other)));
    }
    const Term step = test.up ? size : expressions_.calculate(Arithmetic::kMultiply, -1.0, size);
    const Term threshold = expressions_.calculate(
        amount.percent ? Arithmetic::kAddPercent : Arithmetic::kAdd, subject.start, step);
    return both(moved, compare(op, subject.end, threshold));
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
    return plan_.steps.call(function_for(op), {left, right});
  }

  Ref both(Ref a, Ref b) { return plan_.steps.call("both", {a, b}); }

  void suggest_by() {
    const std::string notice =
        R"(a change against a series compares the two moves; to use the series as an amount, )"
        R"(write "by", as in "is up by more than")";
    if (std::ranges::count(plan_.notices, notice) == 0) plan_.notices.push_back(notice);
  }

  ExpressionPlanner& expressions_;
  Plan& plan_;
};

}  // namespace

Test plan_test(const Node& node, ExpressionPlanner& expressions, Plan& plan) {
  TestPlanner planner(expressions, plan);
  if (const auto* compare = std::get_if<Compare>(&node.form)) return planner.plan(*compare);
  if (const auto* change = std::get_if<Change>(&node.form)) return planner.plan(*change);
  return planner.plan(std::get<Cross>(node.form));
}

}  // namespace mimsy::language
