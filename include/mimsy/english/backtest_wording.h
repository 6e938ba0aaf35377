// Puts a backtest's clauses into the words of the exact language, and leaves their formulas alone.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::english {

// A clause that it does not know is kept as it is.
std::string reword_backtest(const language::Request& request, const language::Catalog& catalog);

}  // namespace mimsy::english
