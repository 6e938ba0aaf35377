// Writes a backtest in the exact language. Its clauses are the same in both, so only those formulas
// and symbols that are in English change.
#pragma once

#include "mimsy/english/question.h"

namespace mimsy::english {

std::string write_backtest(const language::Request& request, const language::Catalog& catalog,
                           Doubt& doubt);

}  // namespace mimsy::english
