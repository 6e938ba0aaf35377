// Turns the conditions that have days of their own into steps.
#pragma once

#include "mimsy/language/expressions.h"

namespace mimsy::language {

// A comparison of two constants is the same on every date: true, false or unknown.
using Verdict = std::optional<bool>;
using Test = std::variant<Ref, Verdict>;

// `node` is a Compare, a Change, a Cross, a Held or a FirstDay.
Test plan_test(const Node& node, ExpressionPlanner& expressions);

}  // namespace mimsy::language
