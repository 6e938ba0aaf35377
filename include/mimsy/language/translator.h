// A query to a plan: the resolver and the planner in turn.
#pragma once

#include "mimsy/language/planner.h"
#include "mimsy/language/resolver.h"

namespace mimsy::language {

struct Translation {
  Plan plan;
  std::optional<engine::BacktestPlan> backtest;
  std::optional<Analysis> analysis;  // for a tear sheet
  bool lists_symbols = false;        // whether it goes through all of them
  std::vector<std::string> notices;
  Uses uses;
};

Translation translate(Query query, const Catalog& catalog, Purpose purpose = Purpose::kRows);

// Finds its mistakes now, and not when it is first used.
Uses check_definition(Define define, const Catalog& catalog);

// Bytes [begin, end) of a statement's text, in a form that means the same under any search path,
// and needs no parameters.
std::string text_to_store(const Request& request, size_t begin, size_t end, const Uses& uses);

// What a query asks, without the word "graph", comments or "save as".
std::string title_of(const Request& request, Day today);

}  // namespace mimsy::language
