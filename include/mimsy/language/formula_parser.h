// The grammar of expressions and conditions, loosest binding first:
//
//   or         := and { "or" and }
//   and        := not { "and" not }
//   not        := "not" not | date-condition | sum [ comparison | change | cross ]
//   sum        := product { ("+" | "-") product }
//   product    := signed { ("*" | "/") signed }
//   signed     := ("-" | "+") signed | shifted [ "^" signed ]
//   shifted    := operand { period ("ago" | "later") }
//   operand    := number | "(" or ")" | ["the"] [period] aggregate "of" operand
//               | ["the"] property "of" symbol | ["the"] name
//               | ["the"] "portfolio" property "of" portfolio | atom
//
// One grammar serves both, so a parenthesis needs no guess at what it holds. Each rule checks
// afterwards that it got the kind that it needs.
#pragma once

#include "mimsy/language/lexer.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr size_t kDeepestNesting = 100;

NodePtr parse_expression(Tokens& tokens);
NodePtr parse_condition(Tokens& tokens);
// Either one.
NodePtr parse_formula(Tokens& tokens);

}  // namespace mimsy::language
