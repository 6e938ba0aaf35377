// A tear sheet and a correlation matrix for people, each with its rows laid side by side.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/client/table.h"

namespace mimsy::client {

using FetchedRows = std::vector<std::vector<std::string>>;

// These two take the rows of mimsy.factor(). Each factor has a table, with a column for each
// horizon.
void write_sheet(const FetchedRows& rows, const Write& write);
// The mean return of each quantile.
chart::Chart graph_of_sheet(const FetchedRows& rows);

// It takes the rows of mimsy.correlations().
void write_matrix(const FetchedRows& rows, const Write& write);

}  // namespace mimsy::client
