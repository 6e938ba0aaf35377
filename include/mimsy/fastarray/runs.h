// Runs in a store: finding, adding and removing them.
//
// Under any one snapshot a symbol's plain runs cover separate ranges of days. A run is visible when
// its first piece is, and its other pieces are recognised by having the same stamp.
//
// A symbol may also have a *patch*: a run of one piece that holds its latest small changes, so that
// they need not rewrite the plain runs. The patch hides the plain runs' rows on its own days and on
// its removed days. Its key is that of a run which ends after the calendar does.
#pragma once

#include <algorithm>

#include "mimsy/fastarray/kept.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/fastarray/symbols.h"
#include "mimsy/fastarray/unpinned.h"
#include "mimsy/packing/run.h"

namespace mimsy::fastarray {

inline constexpr Day kPatchDay = kLastDay + 1;

struct Run {
  struct Entry {
    uint16_t piece;
    ItemPointerData place;
    Whereabouts whereabouts = {};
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
  KeptStretches stretches = {};
};

// Calls `visit` with the number of each piece that holds some of those bytes of a run, and with
// their range in the piece. It stops when `visit` returns false.
template <class Visit>
bool all_pieces(packing::ByteRange bytes, Visit visit) {
  for (size_t at = bytes.offset, end = at + bytes.size; at < end;) {
    const size_t count = std::min(end - at, kPieceBytes - at % kPieceBytes);
    if (!visit(at / kPieceBytes, packing::ByteRange{at % kPieceBytes, count})) return false;
    at += count;
  }
  return true;
}

// Copies some of a run's bytes, with their pages pinned.
void copy_bytes(Store& store, const Run& run, packing::ByteRange bytes, std::byte* out);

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

// A symbol's runs, as find_runs() gives them, and the rows that they make together.
struct SymbolRuns {
  explicit SymbolRuns(std::vector<Run> found);
  SymbolRuns(const SymbolRuns&) = delete;

  std::vector<Run> runs;
  std::vector<Segment> segments;
  Days days;
  KeptBytes bytes;
};

}  // namespace mimsy::fastarray
