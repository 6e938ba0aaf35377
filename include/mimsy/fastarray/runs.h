// Runs in a store: finding, reading, adding and removing them.
//
// Under any one snapshot a symbol's plain runs cover separate ranges of days. A run is visible when
// its first piece is, and its other pieces are recognised by having the same stamp.
//
// A symbol may also have a *patch*: a run of one piece that holds its latest small changes, so that
// they need not rewrite the plain runs. The patch hides the plain runs' rows on its own days and on
// its removed days. Its key is that of a run which ends after the calendar does.
#pragma once

#include <algorithm>

#include "mimsy/fastarray/layout.h"
#include "mimsy/fastarray/symbols.h"
#include "mimsy/packing/run.h"
#include "mimsy/series/values.h"

namespace mimsy::fastarray {

inline constexpr Day kPatchDay = kLastDay + 1;

struct Run {
  struct Entry {
    uint16_t piece;
    ItemPointerData place;
    // The address at which the piece's bytes were last read, or 0. Threads use it atomically.
    mutable uintptr_t seen_at = 0;
  };

  const Days& days() const { return header.days; }
  size_t size() const { return header.days.size(); }
  ItemPointerData place() const { return entries.front().place; }
  bool is_patch() const { return last_day == kPatchDay; }
  bool hides(Day day) const {
    return days().contains(day) || std::ranges::binary_search(header.removed, day);
  }

  SymbolId symbol = 0;
  Day last_day = 0;
  uint64_t stamp = 0;
  Oid file = InvalidOid;  // as Store::shared_file() gives it
  // The first piece, then every index entry that may be a later piece of this run.
  std::vector<Entry> entries;
  packing::RunHeader header;
};

// In order, the runs from the first that ends on or after range.first to the first that ends on
// or after range.last, and then any patch.
std::vector<Run> find_runs(Store& store, SymbolId symbol, DayRange range, Snapshot snapshot);
std::vector<Run> find_runs(Store& store, std::string_view symbol, DayRange range,
                           Snapshot snapshot);

// Both take all of a symbol's index entries. prefetch_headers() overlaps the waits for many pages.
void prefetch_headers(Store& store, std::span<const std::span<const IndexEntry>> symbols);
std::vector<Run> runs_from(Store& store, std::span<const IndexEntry> entries, Snapshot snapshot);

std::optional<Run> find_patch(Store& store, SymbolId symbol, Snapshot snapshot);

// The last plain run that ends before `day`.
std::optional<Run> run_before(Store& store, SymbolId symbol, Day day, Snapshot snapshot);

// The run whose first piece is at `place`.
std::optional<Run> run_at(Store& store, ItemPointerData place, Snapshot snapshot);

// A copy of one column of a run, which must have that column.
struct ColumnBytes {
  Values buffer;
  packing::ByteView bytes;
};
ColumnBytes copy_column(Store& store, const Run& run, size_t column);

// Such a copy, once its checksum has been verified.
class RunColumn {
 public:
  RunColumn(const Run& run, const Column& column, ColumnBytes copy)
      : buffer_(std::move(copy.buffer)),
        packed_(run.header, column.index, column.cell_type(), copy.bytes) {}

  const packing::PackedColumn* operator->() const { return &packed_; }

 private:
  Values buffer_;
  packing::PackedColumn packed_;
};

// Whether each piece of the column seems to be still where it was last read.
bool is_in_place(const Run& run, size_t column);
// Copies the column from there, with no call to PostgreSQL, so that any thread may do it. Gives
// nothing if a page has left its buffer, or if the checksum shows that a piece has moved.
std::optional<RunColumn> read_in_place(const Run& run, const Column& column);

// Reads the column in place if it can, and otherwise under a pin.
RunColumn read_column(Store& store, const Run& run, const Column& column);

void prefetch_column(Store& store, const Run& run, size_t column);

// Rows [begin, end) of the run.
Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end);

// The caller of these three must hold the writer lock.
void add_run(Store& store, SymbolId symbol, Day last_day, const packing::PackedRun& run,
             CommandId command);
void put_patch(Store& store, SymbolId symbol, const std::optional<Run>& old,
               const packing::PackedRun& patch, CommandId command);
void remove_run(Store& store, const Run& run, CommandId command);

// Rows [begin, end) of a run. A segment is never empty.
struct Segment {
  const Run* run;
  size_t begin;
  size_t end;
};

// The rows on the days in `range`, in order of day. `runs` are as find_runs() gives them.
std::vector<Segment> segments_of(std::span<const Run> runs, DayRange range);

}  // namespace mimsy::fastarray
