// Turns a query into a plan: decides which dates give rows.
#include "mimsy/language/planner.h"

#include <algorithm>

#include "mimsy/error.h"
#include "mimsy/language/columns.h"
#include "mimsy/language/pushdown.h"
#include "mimsy/language/tests.h"

namespace mimsy::language {
namespace {

class Planner {
 public:
  Planner(const Query& query, const Catalog& catalog)
      : query_(query),
        expressions_(catalog, plan_),
        range_(query.condition ? possible_dates(*query.condition) : DayRange{}) {
    plan_.for_each = query.for_each;
  }

  Plan run() {
    plan_.outputs = name_outputs(query_);
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      Term value = expressions_.plan(*query_.attributes[i].expression);
      if (is_series(value)) value = in_range(std::get<Ref>(value));
      plan_.outputs[i].value = std::move(value);
    }
    if (query_.condition) plan_tests(*query_.condition);
    candidates_ = plan_candidates();
    const MaybeAlways condition = query_.condition ? plan_logic(*query_.condition) : std::nullopt;
    plan_.rows = condition ? call("both", {*condition, candidates_}) : candidates_;
    focus_reads(plan_.steps, range_);
    return std::move(plan_);
  }

 private:
  // Nothing for a condition that is true on every date in the range.
  using MaybeAlways = std::optional<Ref>;

  Ref call(std::string_view function, std::vector<Term> arguments) {
    return plan_.steps.call(function, std::move(arguments));
  }

  Ref call_on_range(std::string_view function, Ref series, DayRange range) {
    const auto [first, last] = ends_of(range);
    return call(function, {series, first, last});
  }

  Ref in_range(Ref series) {
    return range_ == DayRange{} ? series : call_on_range("between", series, range_);
  }

  void plan_tests(const Node& node) {
    if (const auto* logic = std::get_if<Logic>(&node.form)) {
      plan_tests(*logic->left);
      plan_tests(*logic->right);
    } else if (const auto* negation = std::get_if<Not>(&node.form)) {
      plan_tests(*negation->operand);
    } else if (!node.is<DateIn>()) {
      Test test = plan_test(node, expressions_, plan_);
      if (const auto* series = std::get_if<Ref>(&test)) {
        test = series_tests_.emplace_back(in_range(*series));
      }
      tests_.emplace(&node, test);
    }
  }

  // True on the dates that could give a row: those on which an attribute has a value. A constant
  // has one on every date that the query considers, which then includes the days of its tests.
  Ref plan_candidates() {
    std::vector<Ref> sources;
    bool has_constant = false;
    for (const Output& output : plan_.outputs) {
      if (is_series(output.value)) sources.push_back(std::get<Ref>(output.value));
      has_constant = has_constant || std::holds_alternative<double>(output.value);
    }
    if (has_constant) sources.insert(sources.end(), series_tests_.begin(), series_tests_.end());
    if (sources.empty() && !series_tests_.empty()) {
      return call("not", {call("known", {series_tests_.front()})});
    }
    if (sources.empty()) {
      throw Error(sqlstate::kTypeMismatch, "query has no series, so it has no dates")
          .with_hint("If this is a symbol, put it in quotes.")
          .at(query_.attributes.front().expression->position);
    }
    return union_of(sources);
  }

  Ref union_of(std::span<const Ref> series) {
    if (series.size() == 1) return call("known", {series.front()});
    const Ref first_half = union_of(series.first(series.size() / 2));
    return call("or", {first_half, union_of(series.subspan(series.size() / 2))});
  }

  MaybeAlways plan_logic(const Node& node) {
    if (const auto* logic = std::get_if<Logic>(&node.form)) {
      const MaybeAlways left = plan_logic(*logic->left);
      const MaybeAlways right = plan_logic(*logic->right);
      if (left && right) return call(logic->conjunction ? "and" : "or", {*left, *right});
      if (!logic->conjunction) return {};
      return left ? left : right;
    }
    if (const auto* negation = std::get_if<Not>(&node.form)) {
      const MaybeAlways operand = plan_logic(*negation->operand);
      return operand ? call("not", {*operand}) : never();
    }
    if (const auto* date = std::get_if<DateIn>(&node.form)) {
      if (date->range.first <= range_.first && date->range.last >= range_.last) return {};
      return call_on_range("date_between", candidates_, date->range);
    }
    const Test& test = tests_.at(&node);
    if (const auto* series = std::get_if<Ref>(&test)) return *series;
    const Verdict verdict = std::get<Verdict>(test);
    if (!verdict) return call("exactly", {candidates_, NoValue{}});
    return *verdict ? MaybeAlways() : never();
  }

  Ref never() { return call("not", {call("known", {candidates_})}); }

  const Query& query_;
  Plan plan_;
  ExpressionPlanner expressions_;
  DayRange range_;
  std::map<const Node*, Test> tests_;
  std::vector<Ref> series_tests_;
  Ref candidates_{};
};

}  // namespace

Plan make_plan(const Query& query, const Catalog& catalog) { return Planner(query, catalog).run(); }

}  // namespace mimsy::language
