// The grammar of a backtest. Its clauses may come in any order.
//
//   backtest := "backtest" ["for each stock" ["in" stocks] | symbol] clause {"," clause}
//   clause   := ("buy" | "sell" | "short" | "cover") "when" condition | "sell otherwise"
//             | ("hold" | "short") holding {"and" ["short"] holding} ["weighted by" expression]
//             | "rebalanced" ("daily" | "weekly" | ...) | "at the" ("next open" | ["next"] "close")
//             | ("stop loss" | "trailing stop" | "take profit" | "cash earns") expression
//             | "sell after" n "days" | "each separately" | "whole shares" | "against" symbol
//             | "at most" n "positions" ["preferring the" ("highest" | "lowest") expression]
//             | ("costs" | "borrow") n ("bp" | "%") | ("commission" | "starting with") n
//             | "from" date ["to" date] | "to" date | "out of sample from" date
//             | "walk forward" period "then" period
//             | "for" name ("in" "(" n {"," n} ")" | "from" n "to" n ["by" n])
//   holding  := "the" ("top" | "bottom") n ["%"] ["by" expression] ["when" condition]
//             | "all" ["when" condition] | [n "%"] symbol
//
// A sweep's parameter may stand for any number, and may be named after its use. So the clauses are
// first only cut into pieces, which are then parsed once for each set of parameters.
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::language {

inline constexpr size_t kMostTrials = 10'000;

// A formula or a number.
struct Piece {
  enum class Kind { kCondition, kExpression, kNumber };

  Kind kind;
  Tokens tokens;
  size_t begin;
  size_t end;
};

// Takes so many tokens. With none, it says that `what` was expected.
Piece take_piece(Tokens& tokens, Piece::Kind kind, size_t count, std::string_view what);

// The values of a sweep's parameters, by their names.
using Binding = std::vector<std::pair<std::string, double>>;

// Of a condition or an expression.
NodePtr parse_piece(const Piece& piece, const Binding& binding);

struct BacktestOutline {
  std::vector<Piece> pieces;  // in the order of the text
  Binding first_binding;
};

// These two start after the word "backtest", and stop before any "save as".
BacktestOutline outline_backtest(Tokens& tokens);
// A parameter of the request that has the name of one of the sweep's takes the place of its values.
Query parse_backtest(Tokens& tokens, const Parameters& parameters);

}  // namespace mimsy::language
