// Runs in a store: finding, adding and removing them.
#include "mimsy/fastarray/runs.h"

#include <algorithm>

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
      entry.whereabouts.note(piece->bytes.data());
      return piece->bytes;
    }
    entry.whereabouts.forget();
  }
  packing::throw_corrupt("a piece of a run is missing");
}

// A run whose first piece has been found, and whose other entries are being collected.
class RunBuilder {
 public:
  explicit RunBuilder(const Piece& first)
      : run_{first.key.owner, day_of(first.key.key), first.stamp, InvalidOid, {}, {}},
        header_size_(RunHeader::size_of(first.bytes)) {
    if (header_size_ <= first.bytes.size()) {
      read_header(first.bytes.first(std::exchange(header_size_, 0)));
      const auto& columns = run_.header.columns;
      if (!columns.empty())
        run_.entries.reserve((columns.back().offset + columns.back().size) / kPieceBytes + 1);
    }
    run_.entries.emplace_back(Run::Entry{0, first.place}).whereabouts.note(first.bytes.data());
  }

  Day last_day() const { return run_.last_day; }

  void add(int32_t key, ItemPointerData place) {
    if (piece_of(key) != 0) run_.entries.push_back({piece_of(key), place});
  }

  Run finish(Store& store) {
    run_.file = store.shared_file();
    for (const Run::Entry& entry : std::span(run_.entries).subspan(1)) {
      if (const Buffer buffer = store.likely_buffer(ItemPointerGetBlockNumber(&entry.place)))
        entry.whereabouts.note(buffer);
    }
    if (header_size_ != 0) {
      packing::Bytes bytes(header_size_);
      copy_bytes(store, run_, {0, bytes.size()}, bytes.data());
      read_header(bytes);
    }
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

void copy_bytes(Store& store, const Run& run, packing::ByteRange bytes, std::byte* out) {
  all_pieces(bytes, [&](size_t piece, packing::ByteRange part) {
    const ByteView from =
        packing::ByteReader(read_piece(store, run, piece)).take(part.offset + part.size);
    out = std::copy_n(from.data() + part.offset, part.size, out);
    return true;
  });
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

// With the allocator's overheads.
size_t bytes_held_by(std::span<const Run> runs) {
  size_t bytes = sizeof(SymbolRuns) + 64;
  for (const Run& run : runs) {
    bytes += sizeof run + sizeof(Segment) + run.entries.size() * sizeof(Run::Entry) +
             run.header.columns.size() * sizeof(RunHeader::Extent) +
             run.days().word_count() * sizeof(uint64_t) * 5 / 4 + 128;
  }
  return bytes;
}

}  // namespace

SymbolRuns::SymbolRuns(std::vector<Run> found)
    : runs(std::move(found)), segments(segments_of(runs, {})), bytes(bytes_held_by(runs)) {
  for (const auto& [run, begin, end] : segments) days = days | run->days().slice(begin, end);
  // A run none of whose rows are hidden can share these days, and give up its own.
  size_t passed = 0;
  for (const auto& [run, begin, end] : segments) {
    if (end - begin == run->size())
      runs[run - runs.data()].header.days = days.slice(passed, passed + run->size());
    passed += end - begin;
  }
}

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
