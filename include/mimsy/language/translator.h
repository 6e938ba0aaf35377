// A query to SQL text: resolver, planner and SQL writer in turn.
#pragma once

#include "mimsy/language/division.h"
#include "mimsy/language/planner.h"
#include "mimsy/language/resolver.h"

namespace mimsy::language {

struct Translation {
  // For rows, its columns are [symbol,] [event, step,] date, and one for each attribute. For series
  // they are [symbol,] and then the arguments of mimsy.repeat(), or without a repeat, the days and
  // the attributes. For a summary: the key, the days of the baseline, and those arguments. For a
  // shard's part in a section: the key and the series.
  std::string sql;
  Plan plan;
  bool for_each = false;
  bool repeats = false;
  bool summarizes = false;
  std::optional<SectionCall> section;
  bool is_self_contained = false;  // it calls only Mimsy's own functions
  KeyKind key = KeyKind::kNone;
  std::vector<std::string> attributes;
  std::vector<std::string> columns;  // of the attributes
  std::vector<Horizon> horizons;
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

// Runs `action`, and gives any error with a position the text that it points into.
template <class Action>
auto about_text(std::string_view text, Action action) {
  try {
    return action();
  } catch (Error& error) {
    if (error.position) error.query = text;
    throw;
  }
}

}  // namespace mimsy::language
