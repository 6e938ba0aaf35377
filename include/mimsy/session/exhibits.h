// Small tables that are laid out for people, the same in a terminal, a report and the workbench.
#pragma once

#include "mimsy/session/question.h"

namespace mimsy::client {

using FetchedRows = std::vector<std::vector<std::string>>;

// Its cells are as they should be shown.
struct Exhibit {
  std::string caption;
  std::vector<Column> columns;
  FetchedRows rows = {};
};

// From the rows of mimsy.factor(). Each factor has a table, with a column for each horizon.
std::vector<Exhibit> exhibits_of_sheet(const FetchedRows& rows);
// From the rows of mimsy.correlations().
Exhibit exhibit_of_matrix(const FetchedRows& rows);

// These two are from the rows of mimsy.backtest(). This has a line for each set of parameters,
// sample and stock, unless there is only one.
std::optional<Exhibit> exhibit_of_runs(const FetchedRows& rows);
// The statistics of one account, with the chosen parameters. For those of the benchmark beside
// them, it runs another backtest, which has notices of its own.
Exhibit exhibit_of_account(const FetchedRows& rows, const Question& question, Session& session);

}  // namespace mimsy::client
