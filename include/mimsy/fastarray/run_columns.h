// Reads a run's columns, or just the stretches of them that some rows need.
#pragma once

#include "mimsy/fastarray/runs.h"
#include "mimsy/series/values.h"

namespace mimsy::fastarray {

// A verified copy of a column, from which the rows that were asked for can be unpacked.
struct RunColumn {
  Values buffer;
  packing::PackedColumn packed;
};

// The run must have the column. The first form may be called on any thread, and gives nothing if
// the bytes are not where they were (see unpinned.h). The second then reads them under a pin.
std::optional<RunColumn> read_unpinned(const Segment& rows, const Column& column,
                                       const StoreFiles* files = nullptr);
RunColumn read_column(Store& store, const Segment& rows, const Column& column);

// Whether each piece of the column seems to be still in the buffer where it was last read.
bool is_in_buffers(const Run& run, size_t column);

// Starts bringing those rows of the column into the CPU's cache. Given a store, it also starts
// reading any of their pages that are not in shared buffers.
void prefetch_column(const Segment& rows, size_t column, Store* store = nullptr);

// Rows [begin, end) of the run.
Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end);

}  // namespace mimsy::fastarray
