// Turns a query into a plan.
#pragma once

#include "mimsy/engine/plan.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

enum class Purpose {
  kRows,
  // Whole series are read, so that rounding does not change as a date filter moves.
  kSteadyRows,
  kSummary,
};

// The query must have been resolved. Adds to `notices` what its author should know.
engine::Plan make_plan(const Query& query, Purpose purpose, std::vector<std::string>& notices);

// The attributes with their names and those of their columns, which need only the query's text.
std::vector<engine::Attribute> name_attributes(const Query& query);

}  // namespace mimsy::language
