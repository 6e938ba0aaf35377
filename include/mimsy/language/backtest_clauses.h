// Reads the clauses of a backtest, and leaves their pieces to be parsed.
#pragma once

#include <functional>

#include "mimsy/language/backtest_parser.h"

namespace mimsy::language {

struct BacktestClauses {
  // Puts what one clause says into the strategy for one set of parameters.
  using Setter = std::function<void(Strategy&, std::span<const Piece>, const Binding&)>;
  struct Sweep {
    Name name;
    std::vector<double> values;
  };

  // The place of the clause that has this name, if it was given.
  std::optional<size_t> position_of(std::string_view clause) const {
    const auto found = positions.find(clause);
    return found == positions.end() ? std::nullopt : std::optional(found->second);
  }

  Query query;                  // with all that is the same for every set of parameters
  std::optional<Name> subject;  // if it is one symbol
  bool has_subject = false;
  std::vector<Piece> pieces;
  std::vector<Setter> setters;
  std::vector<Sweep> sweeps;
  std::map<std::string, size_t, std::less<>> positions;
};

BacktestClauses read_backtest_clauses(Tokens& tokens);

// After "for". It is in backtest_parser.cpp.
BacktestClauses::Sweep parse_sweep(Tokens& tokens);

// These are in backtest_pieces.cpp. Each of the first two takes the tokens of one piece.
Piece take_formula(Tokens& tokens, Piece::Kind kind);
Piece take_number(Tokens& tokens);
// It is an error unless the number is at least `least`. `what` names it, as in "a commission".
double number_of(const Piece& piece, const Binding& binding, std::string_view what,
                 double least = 0);
// A whole number from 1.
int count_of(const Piece& piece, const Binding& binding, std::string_view what);

}  // namespace mimsy::language
