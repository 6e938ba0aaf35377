// The syntax tree of a query.
#include "mimsy/language/syntax.h"

#include <algorithm>

#include "mimsy/error.h"

namespace mimsy::language {

using enum Comparison;

namespace {

// Whether it tests only the master, and so is the same on every date.
bool tests_only_labels(const Node& node) {
  if (const auto* logic = std::get_if<Logic>(&node.form))
    return tests_only_labels(*logic->right) && tests_only_labels(*logic->left);
  const auto* negation = std::get_if<Not>(&node.form);
  return negation != nullptr ? tests_only_labels(*negation->operand) : node.is<HasLabel>();
}

Node::Dates dates_of(const Node& node) {
  using enum Node::Dates;
  Node::Dates of_children = kNone;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (!tests_only_labels(*child)) of_children = std::max(of_children, child->dates);
  });
  if (node.is<Number, Calculation, Function, Bands>()) return of_children;
  if (node.is<LastKnown>()) return kCarried;
  if (const auto* aggregate = std::get_if<Aggregate>(&node.form))
    return aggregate->extent ? kFigure : kOwn;
  if (const auto* section = std::get_if<CrossSection>(&node.form))
    return section->operand->dates == kFigure ? kFigure : kOwn;
  const auto* compare = std::get_if<Compare>(&node.form);
  const bool is_by_day =
      node.is<Logic, Not, Choice, Missing>() || (compare != nullptr && !compare->period);
  return is_by_day && of_children == kFigure ? kFigure : kOwn;
}

// For a form that has the days of any of its children.
Span bars_of_all_children(const Node& node) {
  std::optional<Span> shared;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (child->dates == Node::Dates::kOwn && !tests_only_labels(*child))
      shared = shared.value_or(child->bars) == child->bars ? child->bars : Span{};
  });
  return shared.value_or(Span{});
}

// Figures are spread over the shortest of their periods, and series meet on the days of the
// longest.
Span bars_of(const Node& node) {
  if (const auto* bars = std::get_if<Bars>(&node.form)) return bars->unit;
  const auto* aggregate = std::get_if<Aggregate>(&node.form);
  if (aggregate != nullptr && aggregate->extent) return aggregate->extent->by;
  const bool is_figure = node.dates == Node::Dates::kFigure;
  if (!is_figure && node.is<Missing, LastKnown, FirstDay, PeriodEdge>()) return {};
  if (!is_figure && node.is<Logic, Choice, Held>()) return bars_of_all_children(node);
  std::pair longest{Node::Dates::kNone, Span{}};
  Span shortest;
  for_each_child(node.form, [&](const NodePtr& child) {
    longest = std::max(longest, std::pair(child->dates, child->bars));
    if (child->dates == Node::Dates::kFigure) shortest = shorter_unit(shortest, child->bars);
  });
  return is_figure ? shortest : longest.second;
}

}  // namespace

Span shorter_unit(Span a, Span b) { return a == Span{} || (b != Span{} && b < a) ? b : a; }

NodePtr make_node(size_t position, Node::Form form, std::string phrase) {
  Node node{std::move(form), position, std::move(phrase)};
  node.dates = dates_of(node);
  node.bars = bars_of(node);
  node.unit = unit_of(node);
  node.money = money_of(node);
  node.since_event = node.is<SinceEvent>();
  for_each_child(node.form, [&](const NodePtr& child) {
    node.height = std::max(node.height, child->height + 1);
    node.since_event = node.since_event || child->since_event;
    if (child->open_depth != 0 && (node.open_depth == 0 || child->open_depth < node.open_depth))
      node.open_depth = child->open_depth;
  });
  if (const auto* previous = std::get_if<Previous>(&node.form)) node.open_depth = previous->depth;
  if (const auto* own = std::get_if<Recursive>(&node.form);
      own != nullptr && own->depth == node.open_depth)
    node.open_depth = 0;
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

// Under a window, an offset or "the last known", a figure stays on its period's last day.
const Node* figure_spread_after(const Node& node, Day day) {
  const auto* aggregate = std::get_if<Aggregate>(&node.form);
  if (aggregate != nullptr && aggregate->extent)
    return std::get<DayRange>(aggregate->extent->dates).last > day ? &node : nullptr;
  const bool keeps_days =
      node.is<Offset, LastKnown, Change>() || (aggregate != nullptr && aggregate->others.empty());
  const Node* found = nullptr;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (found == nullptr && (!keeps_days || child->dates != Node::Dates::kFigure))
      found = figure_spread_after(*child, day);
  });
  return found;
}

const Node* part_looking_ahead(const Node& node) {
  const Period reach = std::visit([](const auto& form) { return own_reach(form); }, node.form);
  if (reach != Period(0) && !is_backward(reach)) return &node;
  const Node* found = nullptr;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (found == nullptr) found = part_looking_ahead(*child);
  });
  return found;
}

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
