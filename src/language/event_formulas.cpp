// Attributes that count "since the event".
#include "mimsy/language/event_formulas.h"

#include "mimsy/sinks/repeat.h"

namespace mimsy::language {
namespace {

class FormulaPlanner {
 public:
  FormulaPlanner(ExpressionPlanner& expressions, std::vector<Term>& formula)
      : expressions_(expressions), formula_(formula) {}

  Ref run(const Node& node) {
    add(node);
    for (const auto& [place, carried] : carried_)
      formula_[place] = expressions_.plan(*carried, days_);
    return *days_;
  }

 private:
  void add(const Node& node) {
    if (const auto* since = std::get_if<SinceEvent>(&node.form)) {
      add_term(expressions_.plan_series(*since->operand, "an aggregate"));
      formula_.emplace_back(std::string(since->percent ? kPercentSinceEvent : kMoveSinceEvent));
    } else if (node.since_event && node.is<Calculation, Function>()) {
      for_each_child(node.form, [&](const NodePtr& child) { add(*child); });
      const auto* function = std::get_if<Function>(&node.form);
      formula_.emplace_back(function != nullptr
                                ? function->operation->name
                                : std::string(function_for(std::get<Calculation>(node.form).op)));
    } else if (node.dates == Node::Dates::kCarried) {
      carried_.emplace_back(formula_.size(), &node);
      formula_.emplace_back();
    } else {
      add_term(expressions_.plan(node));
    }
  }

  void add_term(const Term& term) {
    formula_.push_back(term);
    if (!is_series(term)) return;
    const Ref series = std::get<Ref>(term);
    days_ = days_ ? expressions_.call("both", {*days_, series}) : series;
  }

  ExpressionPlanner& expressions_;
  std::vector<Term>& formula_;
  std::optional<Ref> days_;
  std::vector<std::pair<size_t, const Node*>> carried_;
};

}  // namespace

Ref plan_formula(const Node& node, ExpressionPlanner& expressions, bool repeats,
                 std::vector<Term>& formula) {
  if (repeats) return FormulaPlanner(expressions, formula).run(node);
  return std::get<Ref>(formula.emplace_back(expressions.plan(node)));
}

}  // namespace mimsy::language
