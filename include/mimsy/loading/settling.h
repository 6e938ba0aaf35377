// Keeps a stock's verdicts and seams in step with its prices.
#pragma once

#include "mimsy/loading/action_table.h"
#include "mimsy/market/stock.h"

namespace mimsy::postgres {

// It reads both as they are when it first needs them, so they must outlive it and stay the same.
Restatement restatement_of(const ActionRecord& record, const Prices& prices,
                           bool is_of_first_release = false);

// The whole of them, as a query would find them.
Prices stored_prices(const Market& market, std::string_view symbol);

// Removes the verdicts and seams from the day on that no longer hold for the prices.
void drop_stale(ActionRecord& record, const Prices& prices, Day since);
void forget_verdicts(ActionRecord& record, DayRange days);

// Notes, for each verdict and seam from the day on, the price before it.
void note_prices_before(ActionRecord& record, const Prices& prices, Day since);

// Gives a verdict to each split that has none. The prices must be whole.
void store_verdicts(ActionRecord& record, const Prices& prices, bool is_of_first_release = false);

// Does so for all of a table's symbols, if `always` or if its table of actions is of release 0.1.0.
// That is then brought up to date, and keeps that release's answers.
void settle_table(Relation prices, bool always);

}  // namespace mimsy::postgres
