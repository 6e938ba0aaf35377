// Reads one column of one symbol as a series, without forming rows.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/value.h"

namespace mimsy::fastarray {

// The dates that a reader cares for, and how many rows it expects to need on either side.
struct Focus {
  DayRange range;
  size_t margin = 0;
  bool wants_margin_alone = true;  // even if the range itself has no row
  bool wants_values = true;        // or else any numbers will do
};

struct ColumnExcerpt {
  Series series;
  DayRange range;  // in which it is all that the column has
};

// `runs` are all those of the symbol.
ColumnExcerpt read_series(Store& store, std::span<const Run> runs, const Column& column,
                          Focus focus);

}  // namespace mimsy::fastarray
