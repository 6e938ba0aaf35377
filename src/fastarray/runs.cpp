// Runs in a store: finding, reading, adding and removing them.
#include "mimsy/fastarray/runs.h"

#include <algorithm>
#include <atomic>

namespace mimsy::fastarray {
namespace {

using packing::ByteView;
using packing::RunHeader;

constexpr int kPieceBits = 9;
constexpr size_t kLastPiece = (1 << kPieceBits) - 1;
static_assert(packing::kMostRunBytes <= kLastPiece * kPieceBytes);

int32_t key_of(Day last_day, size_t piece) {
  return last_day << kPieceBits | static_cast<int32_t>(piece);
}
Day day_of(int32_t key) { return key >> kPieceBits; }
uint16_t piece_of(int32_t key) { return key & kLastPiece; }

ByteView read_piece(Store& store, const Run& run, size_t number) {
  for (const Run::Entry& entry : run.entries) {
    if (entry.piece != number) continue;
    const std::optional<Piece> piece = store.fetch(entry.place, SnapshotAny);
    if (piece && piece->stamp == run.stamp &&
        piece->key == PieceKey{run.symbol, key_of(run.last_day, number)}) {
      std::atomic_ref(entry.seen_at)
          .store(reinterpret_cast<uintptr_t>(piece->bytes.data()), std::memory_order_relaxed);
      return piece->bytes;
    }
  }
  packing::throw_corrupt("a piece of a run is missing");
}

// A buffer for packed bytes. The padding of a Values provides the slack that unpacking needs.
Values buffer_for(size_t bytes) {
  static_assert(Values::kPadding * sizeof(double) >= packing::kUnpackSlack + sizeof(double));
  return Values(bytes / sizeof(double));
}

// Calls `visit` with each piece that holds some of the run's bytes [offset, offset + size), and
// with the offset and size of those bytes in the piece. It stops when `visit` returns false.
template <class Visit>
bool all_pieces(size_t offset, size_t size, Visit visit) {
  for (const size_t end = offset + size; offset < end;) {
    const size_t count = std::min(end - offset, kPieceBytes - offset % kPieceBytes);
    if (!visit(offset / kPieceBytes, offset % kPieceBytes, count)) return false;
    offset += count;
  }
  return true;
}

// `find` gives some bytes of a piece, or none. Then the copy is cut short.
template <class Find>
ColumnBytes copy_bytes(size_t offset, size_t size, Find find) {
  Values buffer = buffer_for(size);
  auto* const begin = reinterpret_cast<std::byte*>(buffer.data());
  std::byte* end = begin;
  all_pieces(offset, size, [&](size_t piece, size_t skip, size_t count) {
    const ByteView part = find(piece, skip, count);
    end = std::copy(part.data(), part.data() + part.size(), end);
    return !part.empty();
  });
  return {std::move(buffer), {begin, end}};
}

ColumnBytes read_bytes(Store& store, const Run& run, size_t offset, size_t size) {
  return copy_bytes(offset, size, [&](size_t piece, size_t skip, size_t count) {
    return packing::ByteReader(read_piece(store, run, piece)).take(skip + count).subspan(skip);
  });
}

// Some bytes of a piece, where they were last read. None unless that page is still in its buffer.
ByteView bytes_in_place(const Run& run, size_t piece, size_t skip, size_t count) {
  for (const Run::Entry& entry : run.entries) {
    if (entry.piece != piece) continue;
    const uintptr_t start = std::atomic_ref(entry.seen_at).load(std::memory_order_relaxed);
    const ByteView bytes(std::bit_cast<const std::byte*>(start + skip), count);
    if (is_in_buffer(bytes, run.file, ItemPointerGetBlockNumber(&entry.place))) return bytes;
  }
  return {};
}

// A run whose first piece has been found, and whose other entries are being collected.
class RunBuilder {
 public:
  explicit RunBuilder(const Piece& first)
      : run_{first.key.owner, day_of(first.key.key), first.stamp, InvalidOid, {}, {}},
        header_size_(RunHeader::size_of(first.bytes)) {
    run_.entries.reserve(8);
    run_.entries.push_back({0, first.place, reinterpret_cast<uintptr_t>(first.bytes.data())});
    if (header_size_ <= first.bytes.size()) {
      read_header(first.bytes.first(std::exchange(header_size_, 0)));
    }
  }

  Day last_day() const { return run_.last_day; }

  void add(int32_t key, ItemPointerData place) {
    if (piece_of(key) != 0) run_.entries.push_back({piece_of(key), place});
  }

  Run finish(Store& store) {
    run_.file = store.shared_file();
    if (header_size_ != 0) read_header(read_bytes(store, run_, 0, header_size_).bytes);
    return std::move(run_);
  }

 private:
  void read_header(ByteView bytes) {
    run_.header = RunHeader::read(bytes, run_.stamp);
    if (!run_.is_patch() && (run_.days().empty() || run_.days().last() != run_.last_day)) {
      packing::throw_corrupt("a run is out of place");
    }
  }

  Run run_;
  size_t header_size_;  // 0 once the header has been read
};

// Makes a symbol's runs from its index entries, which must come in order.
class RunCollector {
 public:
  RunCollector(Store& store, SymbolId symbol) : store_(store), symbol_(symbol) {}

  // Whether the key belongs to a plain run after the current one, which already reaches `day`.
  bool is_past(int32_t key, Day day) const {
    return current_ && current_->last_day() >= day && day_of(key) != current_->last_day() &&
           day_of(key) != kPatchDay;
  }

  // `fetch` gives the entry's piece if it is visible.
  template <class Fetch>
  void add(int32_t key, ItemPointerData place, Fetch fetch) {
    if (current_ && day_of(key) == current_->last_day()) return current_->add(key, place);
    finish_run();
    if (piece_of(key) != 0) return;
    const std::optional<Piece> first = fetch();
    if (!first) return;
    if (first->key != PieceKey{symbol_, key}) packing::throw_corrupt("a piece is out of place");
    current_.emplace(*first);
  }

  std::vector<Run> finish() {
    finish_run();
    return std::move(runs_);
  }

 private:
  void finish_run() {
    if (!current_) return;
    Run run = current_->finish(store_);
    current_.reset();
    if (!runs_.empty() && !run.is_patch() && run.days().first() <= runs_.back().last_day) {
      packing::throw_corrupt("two runs overlap");
    }
    runs_.push_back(std::move(run));
  }

  Store& store_;
  SymbolId symbol_;
  std::optional<RunBuilder> current_;
  std::vector<Run> runs_;
};

}  // namespace

std::vector<Run> find_runs(Store& store, SymbolId symbol, DayRange range, Snapshot snapshot) {
  RunCollector runs(store, symbol);
  PieceScan scan(store, symbol, key_of(range.first, 0), PG_INT32_MAX, snapshot);
  while (scan.next()) {
    if (runs.is_past(scan.key(), range.last)) continue;
    runs.add(scan.key(), scan.place(), [&] { return scan.fetch(); });
  }
  return runs.finish();
}

void prefetch_headers(Store& store, std::span<const std::span<const IndexEntry>> symbols) {
  constexpr size_t kUsualHeaderBytes = 1024;
  constexpr size_t kUsualPatchBytes = 128;
  std::vector<IndexEntry> plain;
  std::vector<IndexEntry> patches;
  for (const std::span<const IndexEntry> entries : symbols) {
    for (const IndexEntry& entry : entries) {
      if (piece_of(entry.key.key) != 0) continue;
      (day_of(entry.key.key) == kPatchDay ? patches : plain).push_back(entry);
    }
  }
  prefetch_pieces(store, plain, kUsualHeaderBytes);
  prefetch_pieces(store, patches, kUsualPatchBytes);
}

std::vector<Run> runs_from(Store& store, std::span<const IndexEntry> entries, Snapshot snapshot) {
  if (entries.empty()) return {};
  RunCollector runs(store, entries.front().key.owner);
  for (const IndexEntry& entry : entries) {
    runs.add(entry.key.key, entry.place, [&] { return store.follow(entry.place, snapshot); });
  }
  return runs.finish();
}

std::vector<Run> find_runs(Store& store, std::string_view symbol, DayRange range,
                           Snapshot snapshot) {
  // A run names its symbol, which usually saves a visit to the dictionary.
  const SymbolId likely = likely_id(symbol);
  std::vector<Run> runs = find_runs(store, likely, range, snapshot);
  if (!runs.empty() && runs.front().header.symbol == symbol) return runs;
  const std::optional<SymbolId> id = find_symbol(store, symbol, snapshot);
  return id && *id != likely ? find_runs(store, *id, range, snapshot) : std::vector<Run>();
}

std::optional<Run> find_patch(Store& store, SymbolId symbol, Snapshot snapshot) {
  std::vector<Run> runs = find_runs(store, symbol, {kPatchDay, kPatchDay}, snapshot);
  return runs.empty() ? std::nullopt : std::optional(std::move(runs.front()));
}

std::optional<Run> run_before(Store& store, SymbolId symbol, Day day, Snapshot snapshot) {
  PieceScan scan(store, symbol, 0, key_of(day, 0) - 1, snapshot);
  while (scan.next(BackwardScanDirection)) {
    if (piece_of(scan.key()) == 0 && scan.fetch()) return run_at(store, scan.place(), snapshot);
  }
  return {};
}

std::optional<Run> run_at(Store& store, ItemPointerData place, Snapshot snapshot) {
  const std::optional<Piece> first = store.fetch(place, snapshot);
  if (!first || first->key.owner == 0 || piece_of(first->key.key) != 0) return {};
  RunBuilder run(*first);
  if (first->bytes.size() == kPieceBytes) {
    PieceScan scan(store, first->key.owner, key_of(run.last_day(), 1),
                   key_of(run.last_day(), kLastPiece), snapshot);
    while (scan.next()) run.add(scan.key(), scan.place());
  }
  return run.finish(store);
}

ColumnBytes copy_column(Store& store, const Run& run, size_t column) {
  const RunHeader::Extent& extent = run.header.columns[column];
  return read_bytes(store, run, extent.offset, extent.size);
}

bool is_in_place(const Run& run, size_t column) {
  const RunHeader::Extent& extent = run.header.columns[column];
  return all_pieces(extent.offset, extent.size, [&](size_t piece, size_t skip, size_t count) {
    return !bytes_in_place(run, piece, skip, count).empty();
  });
}

std::optional<RunColumn> read_in_place(const Run& run, const Column& column) {
  const RunHeader::Extent& extent = run.header.columns[column.index];
  ColumnBytes copy =
      copy_bytes(extent.offset, extent.size, std::bind_front(bytes_in_place, std::cref(run)));
  // Another table's page could have taken a buffer meanwhile, with bytes made to fit the checksum.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (copy.bytes.size() != extent.size || !is_in_place(run, column.index)) return {};
  try {
    return RunColumn(run, column, std::move(copy));
  } catch (const Error&) {
    return {};  // If the column is really damaged, the caller's read under a pin will say so.
  }
}

RunColumn read_column(Store& store, const Run& run, const Column& column) {
  std::optional<RunColumn> found = read_in_place(run, column);
  return found ? std::move(*found) : RunColumn(run, column, copy_column(store, run, column.index));
}

void prefetch_column(Store& store, const Run& run, size_t column) {
  if (column >= run.header.columns.size()) return;
  const RunHeader::Extent& extent = run.header.columns[column];
  all_pieces(extent.offset, extent.size, [&](size_t piece, size_t skip, size_t count) {
    ByteView bytes = bytes_in_place(run, piece, skip, count);
    const auto entry = std::ranges::find(run.entries, piece, &Run::Entry::piece);
    if (bytes.empty() && entry != run.entries.end()) {
      // A full piece lies at the end of its page. Reading the line pointer would wait for memory.
      if (const char* page = store.prefetch(ItemPointerGetBlockNumber(&entry->place)))
        bytes = std::as_bytes(std::span(page + BLCKSZ - kPieceBytes + skip, count));
    }
    prefetch_bytes(bytes.data(), bytes.data() + bytes.size());
    return true;
  });
}

Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end) {
  Rows rows(layout.columns.size(), run.days().slice(begin, end).list());
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Column& column = layout.columns[i];
    if (column.type == InvalidOid) continue;
    if (column.index < run.header.columns.size()) {
      read_column(store, run, column)->fill(begin, rows, i);
    } else if (column.missing) {
      for (size_t row = 0; row < end - begin; ++row) rows.set(row, i, *column.missing);
    }
  }
  return rows;
}

void add_run(Store& store, SymbolId symbol, Day last_day, const packing::PackedRun& run,
             CommandId command) {
  const ByteView bytes = run.bytes;
  for (size_t at = 0; at < bytes.size(); at += kPieceBytes) {
    store.insert({symbol, key_of(last_day, at / kPieceBytes)}, run.stamp,
                 bytes.subspan(at, std::min(kPieceBytes, bytes.size() - at)), command);
  }
}

void put_patch(Store& store, SymbolId symbol, const std::optional<Run>& old,
               const packing::PackedRun& patch, CommandId command) {
  store.replace(old ? std::optional(old->place()) : std::nullopt, {symbol, key_of(kPatchDay, 0)},
                patch.stamp, patch.bytes, command);
}

void remove_run(Store& store, const Run& run, CommandId command) {
  // A vacuum may have freed a dead entry's place for another piece since the run was found.
  for (const Run::Entry& entry : run.entries) {
    const std::optional<Piece> piece = store.fetch(entry.place, SnapshotSelf);
    if (piece && piece->key == PieceKey{run.symbol, key_of(run.last_day, entry.piece)}) {
      store.remove(entry.place, command);
    }
  }
}

namespace {

void add_rows(std::vector<Segment>& segments, std::span<const Run> runs, DayRange range) {
  for (const Run& run : runs) {
    const size_t begin = run.days().count_before(range.first);
    const size_t end = run.days().count_before(range.last + 1);
    if (begin >= end) continue;
    if (!segments.empty() && segments.back().run == &run && segments.back().end == begin) {
      segments.back().end = end;
    } else {
      segments.push_back({&run, begin, end});
    }
  }
}

}  // namespace

std::vector<Segment> segments_of(std::span<const Run> runs, DayRange range) {
  std::vector<Segment> segments;
  segments.reserve(runs.size());
  if (runs.size() > 1 && runs.back().is_patch()) {
    const Run& patch = runs.back();
    const std::span plain = runs.first(runs.size() - 1);
    // Appended days come after every plain run, and need no interleaving.
    const DayRange shared{range.first, std::min(range.last, plain.back().last_day)};
    std::vector<Day> hidden = patch.days().between(shared).list();
    std::ranges::copy_if(patch.header.removed, std::back_inserter(hidden),
                         [&](Day day) { return shared.contains(day); });
    std::ranges::sort(hidden);
    for (const Day day : hidden) {
      add_rows(segments, plain, {range.first, day - 1});
      add_rows(segments, runs.last(1), {day, day});
      range.first = day + 1;
    }
  }
  add_rows(segments, runs, range);
  return segments;
}

}  // namespace mimsy::fastarray
