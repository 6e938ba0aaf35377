// Turns a query into a plan: decides which dates give rows.
#include "mimsy/language/planner.h"

#include <algorithm>

#include "mimsy/language/catalog.h"
#include "mimsy/language/columns.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/event_formulas.h"
#include "mimsy/language/foresight.h"
#include "mimsy/language/pushdown.h"
#include "mimsy/language/universes.h"

namespace mimsy::language {
namespace {

using enum Node::Dates;

class Planner {
 public:
  Planner(const Query& query, Purpose purpose)
      : query_(query),
        purpose_(purpose),
        expressions_(query, plan_),
        range_(query.condition ? possible_dates(query.condition) : DayRange{}) {}

  Plan run() {
    if (query_.for_each) plan_.stocks = plan_stocks(plan_.steps, query_.universe);
    plan_.outputs = name_outputs(query_);
    plan_attributes();
    if (query_.condition) condition_.emplace(*query_.condition, expressions_);
    if (query_.key.formula) key_ = expressions_.plan_series(*query_.key.formula, "a key");
    const Ref considered = plan_considered();
    plan_carried_attributes(considered);

    plan_.rows = choose_events(considered);
    if (purpose_ == Purpose::kSummary) {
      plan_summary();
    } else if (!plan_.anchor && !has_constant() && (query_.top || considered != shown())) {
      plan_.rows = call("both", {plan_.rows, in_range(shown())});
    }
    for (Output& output : plan_.outputs) {
      Term& value = output.formula.front();
      if (!plan_.anchor && is_series(value)) value = in_range(std::get<Ref>(value));
    }
    give_notices();
    add_gates(plan_, range_);
    if (purpose_ != Purpose::kRows) {
      plan_.columns = plan_.results();
      if (plan_.stocks && !plan_.summary)
        plan_.columns.emplace(plan_.columns.begin(), CurrentStock{});
    }
    if (purpose_ != Purpose::kSteadySeries) focus_reads(plan_, range_);
    return std::move(plan_);
  }

 private:
  Ref call(std::string_view function, std::vector<Term> arguments) {
    return expressions_.call(function, std::move(arguments));
  }

  Ref in_range(Ref series) {
    const auto [first, last] = ends_of(range_);
    return range_ == DayRange{} ? series : call("between", {series, first, last});
  }

  Ref calendar() { return expressions_.calendar(*query_.attributes.front().expression); }

  bool any_attribute_has(Node::Dates dates) const {
    return std::ranges::any_of(query_.attributes, [=](const Attribute& attribute) {
      return attribute.expression->dates == dates;
    });
  }

  bool has_constant() const {
    return std::ranges::any_of(plan_.outputs, [](const Output& output) {
      return !output.formula.empty() && std::holds_alternative<double>(output.formula.front());
    });
  }

  // All but those that are carried onto the others' days.
  void plan_attributes() {
    std::optional<Ref> first_repeated;
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      const auto& [expression, text, name, repeat] = query_.attributes[i];
      Output& output = plan_.outputs[i];
      output.horizon = foresight_of(*expression).horizon;
      if (repeat) std::tie(output.from, output.to) = std::pair(repeat->from, repeat->to);
      if (expression->dates == kCarried) continue;
      const bool is_anchor = repeat && &query_.attributes[i] == query_.first_repeated();
      if (expression->dates == kNone) {
        output.formula = {is_anchor ? expressions_.plan_series(*expression, "a repeat")
                                    : expressions_.plan(*expression)};
        continue;
      }
      const Ref days = plan_formula(*expression, expressions_, query_.repeats(), output.formula);
      if (is_anchor) first_repeated = days;
      // A stock that is about to be delisted has no future, but must still have its days.
      if (attribute_days_.empty())
        expressions_.set_calendar(expressions_.plan_present(*expression));
      attribute_days_.push_back(days);
    }
    if (query_.repeats()) plan_.anchor = first_repeated ? *first_repeated : calendar();
  }

  void plan_carried_attributes(Ref considered) {
    for (size_t i = 0; i < plan_.outputs.size(); ++i) {
      const Node& expression = *query_.attributes[i].expression;
      if (expression.dates != kCarried) continue;
      plan_.outputs[i].formula = {expressions_.plan(expression, considered)};
      attribute_days_.push_back(std::get<Ref>(plan_.outputs[i].formula.front()));
    }
  }

  // True on the dates on which an attribute has a value.
  Ref shown() {
    if (!attribute_days_.empty()) return expressions_.union_of(attribute_days_);
    return call("not", {call("known", {condition_->own_days().front()})});
  }

  // True on the dates that could be events. Where only those with a value can matter, the days of
  // the condition's tests are left out.
  Ref plan_considered() {
    std::vector<Ref> days = attribute_days_;
    const bool has_carried = any_attribute_has(kCarried);
    const bool counts_dropped = purpose_ == Purpose::kSummary && (condition_ || query_.top);
    if (has_carried || (counts_dropped && !days.empty())) days.push_back(calendar());
    if (condition_ && (days.empty() || has_carried || counts_dropped || plan_.anchor ||
                       query_.once_in || has_constant())) {
      days.insert(days.end(), condition_->own_days().begin(), condition_->own_days().end());
    }
    if (!days.empty()) return expressions_.union_of(days);
    throw Error(sqlstate::kTypeMismatch, "query has no series, so it has no dates")
        .with_hint("If this is a symbol, put it in quotes.")
        .at(query_.attributes.front().expression->position);
  }

  // Those of `dates` that pass a condition, and that the range and the group allow.
  Ref passing(ConditionPlanner* condition, Ref dates) {
    const std::optional<Ref> test =
        condition ? condition->plan(dates, false, range_) : std::nullopt;
    return in_range(
        while_member(plan_.steps, query_.universe, test ? call("both", {*test, dates}) : dates));
  }

  Ref choose_events(Ref considered) {
    std::optional<Ref> by;
    if (query_.top) {
      // Whether a stock is chosen must not depend on whether it will have a value to show.
      by = expressions_.plan_series(*query_.top->by, R"("top" or "bottom")");
      const std::array days{*by, considered};
      considered = expressions_.union_of(std::span(days).first(query_.once_in ? 2 : 1));
    }
    Ref events = passing(condition_ ? &*condition_ : nullptr, considered);
    if (query_.once_in) {
      const Ref days =
          any_attribute_has(kOwn) || any_attribute_has(kCarried) ? calendar() : considered;
      events = call("once_in", {events, in_range(days), *query_.once_in});
    }
    if (by) events = plan_top(call("only", {*by, events}));
    return key_ ? call("both", {events, in_range(call("known", {*key_}))}) : events;
  }

  Ref plan_top(Ref entrants) {
    const Ref chosen = located(query_.top->by->position, [&] {
      return plan_section(plan_.steps, query_.universe, query_.top->lowest ? "bottom" : "top",
                          query_.top->count, CurrentStock{}, entrants);
    });
    // A baseline needs the others too.
    if (purpose_ != Purpose::kSummary) plan_.stocks = call(kKeys, {chosen});
    return call(kPick, {chosen, CurrentStock{}});
  }

  void plan_summary() {
    const NodePtr ranges = query_.condition ? date_ranges_in(query_.condition) : nullptr;
    std::optional<ConditionPlanner> allowed;
    if (ranges) allowed.emplace(*ranges, expressions_);
    Term key = std::string();
    if (key_) key = in_range(*key_);
    if (query_.key.kind == KeyKind::kLabel) {
      key = query_.key.label ? Term(call("label", {CurrentStock{}, *query_.key.label}))
                             : CurrentStock{};
    }
    plan_.summary = {key, passing(allowed ? &*allowed : nullptr, shown())};
  }

  void give_notices() {
    const auto check = [&](const NodePtr& node, std::string_view part) {
      const Foresight foresight = node ? foresight_of(*node) : Foresight{};
      if (!foresight.horizon.any()) return;
      expressions_.notice(fmt::format(R"({} reads the future, in "{}")", part, foresight.phrase));
    };
    check(query_.key.formula, "the key");
    check(query_.condition, "the condition");
    if (query_.top) check(query_.top->by, query_.top->lowest ? "\"bottom\"" : "\"top\"");
  }

  const Query& query_;
  Purpose purpose_;
  Plan plan_;
  ExpressionPlanner expressions_;
  DayRange range_;
  std::optional<ConditionPlanner> condition_;
  std::optional<Ref> key_;
  std::vector<Ref> attribute_days_;
};

}  // namespace

Plan make_plan(const Query& query, Purpose purpose) { return Planner(query, purpose).run(); }

}  // namespace mimsy::language
