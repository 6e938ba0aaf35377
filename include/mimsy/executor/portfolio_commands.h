// The statements that make a portfolio, or add to its ledger.
#pragma once

#include "mimsy/executor/database.h"

namespace mimsy::postgres {

void run(const language::CreatePortfolio& create, const language::Request& request,
         const Database& database);
void run(const language::AddToLedger& command, const language::Request& request,
         const Database& database);
// Runs a backtest, and keeps all that its account did as a ledger.
void save_as_portfolio(const language::Query& query, const Database& database);

}  // namespace mimsy::postgres
