// The syntax tree of a query.
#include "mimsy/language/syntax.h"

#include <algorithm>

#include "mimsy/error.h"

namespace mimsy::language {

using enum Comparison;

NodePtr make_node(size_t position, Node::Form form, std::string phrase) {
  Node node{std::move(form), position, std::move(phrase)};
  const bool is_pointwise = node.is<Number, Calculation, Function>();
  if (is_pointwise) node.dates = Node::Dates::kNone;
  if (node.is<LastKnown>()) node.dates = Node::Dates::kCarried;
  node.since_event = node.is<SinceEvent>();
  for_each_child(node.form, [&](const NodePtr& child) {
    node.height = std::max(node.height, child->height + 1);
    node.since_event = node.since_event || child->since_event;
    if (is_pointwise) node.dates = std::max(node.dates, child->dates);
  });
  if (node.height > kTallestTree) {
    throw Error(sqlstate::kTooComplex, "query chains more than {} operations", kTallestTree)
        .at(position);
  }
  return std::make_shared<Node>(std::move(node));
}

NodePtr negate_if(bool negated, const NodePtr& condition) {
  return negated ? make_node(condition->position, Not{condition}) : condition;
}

NodePtr as_expression(NodePtr node) {
  if (!node->is_condition()) return node;
  throw Error(sqlstate::kTypeMismatch, "expected a number or a series, but found a condition")
      .with_hint(R"(To make it a number, write "if C then 1 else 0".)")
      .at(node->position);
}

Comparison negated(Comparison op) {
  switch (op) {
    case kLess: return kAtLeast;
    case kAtMost: return kGreater;
    case kEqual: return kUnequal;
    case kUnequal: return kEqual;
    case kAtLeast: return kLess;
    case kGreater: return kAtMost;
  }
  return op;
}

Comparison mirrored(Comparison op) {
  switch (op) {
    case kLess: return kGreater;
    case kAtMost: return kAtLeast;
    case kAtLeast: return kAtMost;
    case kGreater: return kLess;
    default: return op;
  }
}

namespace {

template <class Form>
Period own_reach(const Form& form) {
  if constexpr (std::is_same_v<Form, Offset>) return form.distance;
  if constexpr (std::is_same_v<Form, Aggregate>) return form.ahead ? *form.period : 0;
  if constexpr (std::is_same_v<Form, DaysFrom>) return form.until ? 1 : 0;
  if constexpr (requires { form.period->to; }) return form.period ? form.period->to : 0;
  return 0;
}

}  // namespace

Foresight foresight_of(const Node& node) {
  std::optional<Foresight> furthest;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (child->dates == Node::Dates::kNone) return;
    const Foresight own = foresight_of(*child);
    if (!furthest || own.horizon.length() > furthest->horizon.length()) furthest = own;
  });
  Foresight result = furthest.value_or(Foresight{});
  const Period reach = std::visit([](const auto& form) { return own_reach(form); }, node.form);
  if (reach == Period(0)) return result;
  if (!is_backward(reach)) result.phrase = node.phrase;
  if (const auto* span = std::get_if<Span>(&reach)) {
    result.horizon.calendar_days += span->months * 30.4375 + span->days;
  } else {
    result.horizon.days += std::get<int>(reach);
  }
  return result;
}

}  // namespace mimsy::language
