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
  explicit Planner(const Query& query)
      : query_(query),
        expressions_(plan_),
        range_(query.condition ? possible_dates(*query.condition) : DayRange{}) {
    plan_.for_each = query.for_each;
  }

  Plan run() {
    plan_.outputs = name_outputs(query_);
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      plan_output(query_.attributes[i], plan_.outputs[i]);
    }
    if (query_.condition) plan_tests(*query_.condition);
    candidates_ = plan_candidates();
    const MaybeAlways condition =
        query_.condition ? plan_logic(*query_.condition, false) : std::nullopt;
    plan_.rows = condition ? call("both", {*condition, candidates_}) : candidates_;
    focus_reads(plan_, range_);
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

  void plan_output(const Attribute& attribute, Output& output) {
    if (attribute.repeat) {
      if (!plan_.anchor) plan_.anchor = expressions_.plan_series(*attribute.expression, "a repeat");
      output.from = attribute.repeat->from;
      output.to = attribute.repeat->to;
    }
    output.value = expressions_.plan(*attribute.expression);
    if (!is_series(output.value)) return;
    attribute_days_.push_back(in_range(std::get<Ref>(output.value)));
    if (!query_.repeats()) output.value = attribute_days_.back();
  }

  void plan_tests(const Node& node) {
    if (const auto* logic = std::get_if<Logic>(&node.form)) {
      plan_tests(*logic->left);
      plan_tests(*logic->right);
    } else if (const auto* negation = std::get_if<Not>(&node.form)) {
      plan_tests(*negation->operand);
    } else if (const auto* match = std::get_if<Match>(&node.form)) {
      const Ref rows = std::get<Ref>(expressions_.plan(match->rows));
      if (match->dated) series_tests_.push_back(in_range(rows));
      tests_.emplace(&node, rows);
    } else if (!node.is<DateIn, DateField>()) {
      Test test = plan_test(node, expressions_, plan_);
      if (const auto* series = std::get_if<Ref>(&test)) {
        test = series_tests_.emplace_back(in_range(*series));
      }
      tests_.emplace(&node, test);
    }
  }

  // True on the dates that could give a row: those on which an attribute has a value. With a
  // constant or a repeat any date that the query considers could, so the days of its tests count.
  Ref plan_candidates() {
    std::vector<Ref> sources = attribute_days_;
    if (plan_.anchor || std::ranges::any_of(plan_.outputs, [](const Output& output) {
          return std::holds_alternative<double>(output.value);
        })) {
      sources.insert(sources.end(), series_tests_.begin(), series_tests_.end());
    }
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

  // Only under a "not" does false differ from unknown. Elsewhere "both" serves, and costs less.
  MaybeAlways plan_logic(const Node& node, bool under_not) {
    if (const auto* logic = std::get_if<Logic>(&node.form)) {
      const MaybeAlways left = plan_logic(*logic->left, under_not);
      const MaybeAlways right = plan_logic(*logic->right, under_not);
      if (left && right) {
        return call(!logic->conjunction ? "or" : under_not ? "and" : "both", {*left, *right});
      }
      if (!logic->conjunction) return {};
      return left ? left : right;
    }
    if (const auto* negation = std::get_if<Not>(&node.form)) {
      const MaybeAlways operand = plan_logic(*negation->operand, true);
      return operand ? call("not", {*operand}) : never();
    }
    if (const auto* date = std::get_if<DateIn>(&node.form)) {
      if (date->range.first <= range_.first && date->range.last >= range_.last) return {};
      return call_on_range("date_between", candidates_, date->range);
    }
    if (const auto* field = std::get_if<DateField>(&node.form)) {
      return call(field->month ? "in_month" : "on_weekday", {candidates_, Period(field->number)});
    }
    const Test& test = tests_.at(&node);
    if (const auto* match = std::get_if<Match>(&node.form)) {
      return call(match->dated ? "among" : "if_any", {candidates_, std::get<Ref>(test)});
    }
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
  std::vector<Ref> attribute_days_;
  std::vector<Ref> series_tests_;
  Ref candidates_{};
};

}  // namespace

Plan make_plan(const Query& query) { return Planner(query).run(); }

}  // namespace mimsy::language
