// Turns figures for periods into steps.
#include "mimsy/language/expressions.h"
#include "mimsy/language/planner.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::vector<Term> with_unit(std::vector<Term> arguments, Span by) {
  if (by != Span{}) arguments.emplace_back(Period(by));
  return arguments;
}

}  // namespace

Ref ExpressionPlanner::period_lasts(Ref series, Span by) {
  return call(std::string(kFigurePrefix) + "last",
              with_unit({series, Date{kFirstDay}, Date{kLastDay}}, by));
}

Ref ExpressionPlanner::at_period_ends(Ref series, Span by) {
  return call("at_end", with_unit({series}, by));
}

Ref ExpressionPlanner::spread(Ref figures, Ref days, Span by) {
  return figures == days ? figures : call("spread", with_unit({figures, days}, by));
}

Ref ExpressionPlanner::plan_figure(const Node& node, bool only_days) {
  const auto* section = std::get_if<CrossSection>(&node.form);
  const std::tuple key{&node, only_days && section != nullptr, context_.has_stock, context_.stocks};
  if (const auto known = figures_.find(key); known != figures_.end()) return known->second;
  if (section != nullptr) return figures_[key] = plan_across(*section, node, only_days);

  // What is inside a figure has the stock's days, and not those of the query's rows.
  const auto& aggregate = std::get<Aggregate>(node.form);
  const Context outer = std::exchange(context_, {context_.has_stock, context_.stocks});
  std::vector<Term> arguments = plan_operands(aggregate);
  context_ = outer;
  const auto [first, last] = ends_of(std::get<DayRange>(aggregate.extent->dates));
  arguments.insert(arguments.end(), {first, last});
  return figures_[key] =
             call_aggregate(kFigurePrefix, aggregate, with_unit(std::move(arguments), node.bars));
}

void ExpressionPlanner::add_figure_days(const Node& node, std::vector<Ref>& days) {
  if (node.dates != Node::Dates::kFigure) return;
  if (node.is<Aggregate, CrossSection>()) return days.push_back(plan_figure(node, true));
  for_each_child(node.form, [&](const NodePtr& child) { add_figure_days(*child, days); });
}

Ref ExpressionPlanner::figure_days(std::span<const Node* const> nodes) {
  std::vector<Ref> days;
  Span by;
  for (const Node* node : nodes) {
    add_figure_days(*node, days);
    by = shorter_unit(by, node->bars);
  }
  days = sorted_unique(std::move(days));
  const auto* only = days.size() == 1 ? steps_[days.front()].as<engine::Call>() : nullptr;
  if (only != nullptr && only->operation->needs == Needs::kItsDates) return days.front();
  return period_lasts(union_of(days), by);
}

}  // namespace mimsy::language
