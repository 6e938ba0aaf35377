// Turns a backtest into a plan, in which all its strategies share their steps.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The query must have been resolved. Adds to `notices` what its author should know.
std::pair<Plan, engine::BacktestPlan> plan_backtest(const Query& query, const Catalog& catalog,
                                                    std::vector<std::string>& notices);

}  // namespace mimsy::language
