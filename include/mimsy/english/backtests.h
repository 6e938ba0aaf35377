// The statements that are a frame of clauses around some formulas: "backtest", "analyze" and
// "correlate".
#pragma once

#include "mimsy/english/question.h"

namespace mimsy::english {

// Gives the exact language, or nothing for any other kind of statement. `words` are the request's.
std::optional<std::string> write_clauses(const language::Request& request, const Words& words,
                                         const language::Catalog& catalog, Doubt& doubt);

}  // namespace mimsy::english
