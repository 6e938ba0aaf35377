// Reads a fastarray table's rows into slots.
#include "mimsy/fastarray/row_scan.h"

#include "mimsy/fastarray/row_id.h"
#include "mimsy/fastarray/run_columns.h"

namespace mimsy::fastarray {
namespace {

// The rows that are unpacked at once: few enough to stay in cache, and for a LIMIT to waste little.
constexpr size_t kChunkRows = 4 * packing::kBlockCells;

// Moves an index by `step`, and tells whether it is still in [0, size). It stops just outside, so
// that a scan can turn round there.
bool advance(ptrdiff_t& index, int step, size_t size) {
  index = std::clamp<ptrdiff_t>(index + step, -1, static_cast<ptrdiff_t>(size));
  return index >= 0 && std::cmp_less(index, size);
}

ptrdiff_t before_start(int step, size_t size) {
  return step > 0 ? -1 : static_cast<ptrdiff_t>(size);
}

}  // namespace

RowScan::RowScan(Relation table, Snapshot snapshot, Layout layout)
    : table_(table),
      snapshot_(snapshot),
      store_(lock_store(table, AccessShareLock)),
      layout_(std::move(layout)) {}

std::vector<std::string> RowScan::all_symbols() {
  Store store(store_);
  return runs_.symbols(store, snapshot_);
}

void RowScan::start(std::vector<std::string> symbols, DayRange range, int step,
                    pg_atomic_uint64* counter) {
  symbols_ = std::move(symbols);
  range_ = range;
  counter_ = counter;
  symbol_ = before_start(step, symbols_.size());
  chunks_.clear();
  row_count_ = 0;
}

void RowScan::start_on_run(const Run& run) {
  start({}, {}, 1);
  open_symbol(run.header.symbol, 1);
  std::erase_if(chunks_,
                [&](const Segment& chunk) { return !same_place(chunk.run->place(), run.place()); });
}

void RowScan::open_symbol(const std::string& symbol, int step) {
  postgres::check_for_interrupts();
  chunks_.clear();
  Store store(store_);
  const SymbolRuns& found = *runs_.find(store, symbol, snapshot_);
  for (const auto& [run, begin, end] : segments_of(found.runs, range_)) {
    for (size_t from = begin; from < end; from = chunks_.back().end) {
      chunks_.push_back({run, from, std::min(end, (from / kChunkRows + 1) * kChunkRows)});
    }
  }
  chunk_ = before_start(step, chunks_.size());
  symbol_text_.assign(VARHDRSZ, std::byte{});
  packing::append_bytes(symbol_text_, std::as_bytes(std::span(symbol)));
  SET_VARSIZE(symbol_text_.data(), symbol_text_.size());
}

bool RowScan::next_chunk(int step) {
  row_count_ = 0;
  while (!advance(chunk_, step, chunks_.size())) {
    chunks_.clear();
    if (counter_ != nullptr)
      symbol_ = static_cast<ptrdiff_t>(pg_atomic_fetch_add_u64(counter_, 1)) - 1;
    if (!advance(symbol_, step, symbols_.size())) return false;
    open_symbol(symbols_[symbol_], step);
  }
  const auto& [run, begin, end] = chunks_[chunk_];
  Store store(store_);
  rows_ = read_rows(store, layout_, *run, begin, end);
  row_count_ = end - begin;
  row_ = before_start(step, row_count_) + step;
  return true;
}

bool RowScan::next(int step, TupleTableSlot* slot) {
  if (!advance(row_, step, row_count_) && !next_chunk(step)) {
    ExecClearTuple(slot);
    return false;
  }
  layout_.fill(slot, PointerGetDatum(symbol_text_.data()), rows_, row_);
  slot->tts_tid = row_id(chunks_[chunk_].run->place(), chunks_[chunk_].begin + row_);
  slot->tts_tableOid = RelationGetRelid(table_);
  pgstat_count_heap_getnext(table_);
  return true;
}

}  // namespace mimsy::fastarray
