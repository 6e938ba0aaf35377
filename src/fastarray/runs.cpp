// Runs in a store: finding, reading, adding and removing them.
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
size_t piece_of(int32_t key) { return key & kLastPiece; }

ByteView read_piece(Store& store, const Run& run, size_t number) {
  for (const Run::Entry& entry : run.entries) {
    if (entry.piece != number) continue;
    const std::optional<Piece> piece = store.fetch(entry.place, SnapshotAny);
    if (piece && piece->stamp == run.stamp &&
        piece->key == PieceKey{run.symbol, key_of(run.last_day, number)}) {
      return piece->bytes;
    }
  }
  packing::throw_corrupt("a piece of a run is missing");
}

// The view is valid until the next call, and is followed by kUnpackSlack readable bytes.
ByteView read_bytes(Store& store, const Run& run, size_t offset, size_t size) {
  static packing::Bytes scratch;
  if (scratch.size() < size + packing::kUnpackSlack) scratch.resize(size + packing::kUnpackSlack);
  for (size_t done = 0; done < size;) {
    const size_t skip = (offset + done) % kPieceBytes;
    packing::ByteReader in(read_piece(store, run, (offset + done) / kPieceBytes));
    in.take(skip);
    const ByteView part = in.take(std::min(size - done, kPieceBytes - skip));
    // The page is seldom in cache, and asking for all of it at once overlaps the waits.
    for (size_t line = 0; line < part.size(); line += 64) __builtin_prefetch(&part[line]);
    std::ranges::copy(part, &scratch[done]);
    done += part.size();
  }
  return ByteView(scratch).first(size);
}

// A run whose first piece has been found, and whose other entries are being collected.
class RunInHand {
 public:
  RunInHand(const Piece& first, ItemPointerData place)
      : run_{first.key.owner, day_of(first.key.key), first.stamp, {}, {}},
        header_size_(RunHeader::size_of(first.bytes)) {
    run_.entries.reserve(8);
    run_.entries.push_back({0, place});
    if (header_size_ <= first.bytes.size()) read_header(first.bytes.first(header_size_));
  }

  Day last_day() const { return run_.last_day; }

  void add(const PieceScan& scan) {
    if (piece_of(scan.key()) != 0) run_.entries.push_back({piece_of(scan.key()), scan.place()});
  }

  Run finish(Store& store) {
    if (run_.days().empty()) read_header(read_bytes(store, run_, 0, header_size_));
    return std::move(run_);
  }

 private:
  void read_header(ByteView bytes) {
    run_.header = RunHeader::read(bytes, run_.stamp);
    if (run_.days().last() != run_.last_day) packing::throw_corrupt("a run is out of place");
  }

  Run run_;
  size_t header_size_;
};

}  // namespace

std::vector<Run> find_runs(Store& store, SymbolId symbol, DayRange range, Snapshot snapshot) {
  std::vector<Run> runs;
  std::optional<RunInHand> current;
  const auto finish = [&] {
    if (!current) return;
    Run run = current->finish(store);
    current.reset();
    if (!runs.empty() && run.days().first() <= runs.back().last_day) {
      packing::throw_corrupt("two runs overlap");
    }
    runs.push_back(std::move(run));
  };
  for (PieceScan scan(store, symbol, key_of(range.first, 0), PG_INT32_MAX, snapshot);
       scan.next();) {
    if (current && day_of(scan.key()) == current->last_day()) {
      current->add(scan);
      continue;
    }
    if (current && current->last_day() >= range.last) break;
    finish();
    if (piece_of(scan.key()) != 0) continue;
    if (const std::optional<Piece> first = scan.fetch()) current.emplace(*first, scan.place());
  }
  finish();
  return runs;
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
  RunInHand run(*first, place);
  if (first->bytes.size() == kPieceBytes) {
    PieceScan scan(store, first->key.owner, key_of(run.last_day(), 1),
                   key_of(run.last_day(), kLastPiece), snapshot);
    while (scan.next()) run.add(scan);
  }
  return run.finish(store);
}

packing::PackedColumn read_column(Store& store, const Run& run, size_t column, CellType type) {
  const RunHeader::Extent& extent = run.header.columns[column];
  return {run.header, column, type, read_bytes(store, run, extent.offset, extent.size)};
}

Rows read_rows(Store& store, const Layout& layout, const Run& run, size_t begin, size_t end) {
  Rows rows(layout.columns.size());
  run.days().slice(begin, end).for_each([&](Day day) { rows.add(day); });
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Column& column = layout.columns[i];
    if (column.type == InvalidOid) continue;
    if (i < run.header.columns.size()) {
      read_column(store, run, i, column.cell_type()).fill(begin, rows, i);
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

void remove_run(Store& store, const Run& run, CommandId command) {
  // A vacuum may have freed a dead entry's place for another piece since the run was found.
  for (const Run::Entry& entry : run.entries) {
    const std::optional<Piece> piece = store.fetch(entry.place, SnapshotSelf);
    if (piece && piece->key == PieceKey{run.symbol, key_of(run.last_day, entry.piece)}) {
      store.remove(entry.place, command);
    }
  }
}

}  // namespace mimsy::fastarray
