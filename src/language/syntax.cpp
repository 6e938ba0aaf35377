// The syntax tree of a query.
#include "mimsy/language/syntax.h"

#include <algorithm>

#include "mimsy/error.h"

namespace mimsy::language {

using enum Comparison;

NodePtr make_node(size_t position, Node::Form form) {
  size_t height = 1;
  for_each_child(form, [&](const NodePtr& child) { height = std::max(height, child->height + 1); });
  if (height > kTallestTree) {
    throw Error(sqlstate::kTooComplex, "query chains more than {} operations", kTallestTree)
        .at(position);
  }
  return std::make_shared<Node>(Node{std::move(form), position, height});
}

NodePtr negate_if(bool negated, const NodePtr& condition) {
  return negated ? make_node(condition->position, Not{condition}) : condition;
}

NodePtr as_expression(NodePtr node) {
  if (!node->is_condition()) return node;
  throw Error(sqlstate::kTypeMismatch, "expected a number or a series, but found a condition")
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

}  // namespace mimsy::language
