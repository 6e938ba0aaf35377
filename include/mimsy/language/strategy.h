// The clauses of a backtest, as the parser gives them.
#pragma once

#include "mimsy/backtest/rules.h"
#include "mimsy/language/syntax.h"

namespace mimsy::language {

// Those for one set of a sweep's parameters. A formula that was not given is null.
struct Strategy {
  // Long or short. With targets, `entry` is what a stock must meet to be held.
  struct Book {
    bool is_ranked() const { return count != 0 || percent != 0; }

    bool is_used = false;
    NodePtr entry;
    NodePtr exit;
    // The rest are for a top or a bottom, which has either a count or a percent of the stocks.
    NodePtr by;
    int count = 0;
    double percent = 0;
    bool lowest = false;
  };
  struct Holding {
    Name symbol;
    double weight;
  };

  std::array<Book, 2> books;
  std::vector<Holding> mix;
  NodePtr weight;
  NodePtr preference;
  std::array<NodePtr, backtest::kLimits.size()> limits;
  NodePtr interest;
  // It has the numbers, and the planner adds the signals.
  backtest::Trial trial;
};

struct Backtest {
  std::vector<Strategy> strategies;
  backtest::Study study;  // the planner adds its trials
  std::optional<Name> against;
  // With one symbol or a mix, "across stocks" still means all of them.
  bool names_its_stocks = false;
};

// Calls `visit` on each formula that is about the current stock, which is any but the interest.
template <class AnyStrategy, class Visit>
void for_each_formula(AnyStrategy& strategy, Visit visit) {
  const auto each = [&](auto&... formulas) { ((formulas ? visit(formulas) : void()), ...); };
  for (auto& book : strategy.books) each(book.entry, book.exit, book.by);
  each(strategy.weight, strategy.preference);
  for (auto& limit : strategy.limits) each(limit);
}

}  // namespace mimsy::language
