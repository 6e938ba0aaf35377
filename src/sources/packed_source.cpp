// A source whose runs are read directly.
#include "mimsy/fastarray/column_reader.h"
#include "mimsy/fastarray/directory.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/version.h"
#include "mimsy/memory.h"
#include "mimsy/sources/opening.h"

namespace mimsy::postgres {
namespace {

using fastarray::Column;
using fastarray::Run;
using fastarray::RunColumn;
using fastarray::Segment;
using fastarray::Store;
using fastarray::StoreFiles;
using fastarray::SymbolRuns;

class PackedSource final : public Source {
 public:
  PackedSource(Relation table, SourceShape described)
      : Source(std::move(described), SIZE_MAX),
        store_(fastarray::lock_store(table, AccessShareLock)) {
    const fastarray::Layout layout(RelationGetDescr(table));
    for (const SourceShape::Property& property : shape().properties) {
      columns_.push_back(
          *std::ranges::lower_bound(layout.columns, property.column, {}, &Column::number));
    }
  }

  Days days_of(std::string_view symbol) override { return find(symbol)->days; }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    const SymbolRuns& runs = *find(symbol);
    return read(runs, runs_.next(), columns_[property], focus,
                [this, property](const Segment& rows) { return get_column(rows, property); });
  }

  std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> symbols) override;

  std::optional<uint64_t> version() override {
    Store store = open();
    return fastarray::version_of(store, GetActiveSnapshot());
  }

 private:
  class Copy;

  std::vector<std::string> list_symbols() override {
    Store store = open();
    const std::vector<std::string>& symbols = runs_.symbols(store, GetActiveSnapshot());
    runs_.prepare(store);
    if (store.is_too_large_for_buffers() && store.shared_file() != InvalidOid)
      files_ = &opened_files_.emplace(store);
    return symbols;
  }

  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    Store store = open();
    return runs_.spellings(store, name, GetActiveSnapshot());
  }

  Store open() const {
    require_main_thread();
    fastarray::write_pending_for(GetActiveSnapshot(), shape().table);
    return Store(store_);
  }

  fastarray::Runs find(std::string_view symbol) {
    require_main_thread();
    if (fastarray::Runs runs = runs_.find_at_hand(symbol)) return runs;
    Store store = open();
    return runs_.find(store, symbol, GetActiveSnapshot());
  }

  // `next` is likely to be read after this symbol, or is null.
  static std::optional<PartialSeries> read(const SymbolRuns& runs, const SymbolRuns* next,
                                           const Column& column, Focus focus,
                                           const fastarray::GetColumn& get) {
    if (runs.runs.empty()) return {};
    PartialSeries found = read_series(runs, column, focus, get);
    if (next != nullptr) prefetch_series(*next, column.index, focus);
    return found;
  }

  RunColumn get_column(const Segment& rows, size_t property) {
    const Column& column = columns_[property];
    if (std::optional<RunColumn> found = read_unpinned(rows, column, files_))
      return std::move(*found);
    Store store = open();
    runs_.prepare(store);
    DayRange& days = days_missed_.try_emplace(property, kNoDays).first->second;
    days = hull(days, rows.run->days().range());
    if (const SymbolRuns* next = runs_.next()) prefetch_series(*next, column.index, {days}, &store);
    return read_column(store, rows, column);
  }

  fastarray::StoreId store_;
  std::vector<Column> columns_;
  fastarray::RunFinder runs_;
  std::optional<StoreFiles> opened_files_;
  std::atomic<const StoreFiles*> files_ = nullptr;
  std::map<size_t, DayRange> days_missed_;  // by property: those that needed a pin
};

// Some stocks' runs, with a copy of whatever they are likely to need and cannot read without a pin.
class PackedSource::Copy final : public SeriesReader {
 public:
  Copy(PackedSource& source, std::span<const std::string> symbols)
      : source_(source), symbols_(symbols.begin(), symbols.end()) {
    stocks_.reserve(symbols.size());
    for (const std::string& symbol : symbols) {
      const fastarray::Runs& runs = stocks_.emplace_back(source.find(symbol));
      if (!source.days_missed_.empty()) copy_missed(*runs);
    }
  }

  Days days_of(std::string_view symbol) override {
    return move_to(symbol) ? stocks_[current_]->days : source_.days_of(symbol);
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    if (!move_to(symbol)) return source_.read(symbol, property, focus);
    const SymbolRuns* next = current_ + 1 < stocks_.size() ? stocks_[current_ + 1].get() : nullptr;
    return PackedSource::read(*stocks_[current_], next, source_.columns_[property], focus,
                              [this, property](const Segment& rows) {
                                const auto copy = columns_.find({rows.run, property});
                                return copy != columns_.end() ? copy->second
                                                              : source_.get_column(rows, property);
                              });
  }

 private:
  void copy_missed(const SymbolRuns& symbol) {
    Store store = source_.open();
    source_.runs_.prepare(store);
    for (const auto& [property, days] : source_.days_missed_) {
      const Column& column = source_.columns_[property];
      if (const SymbolRuns* next = source_.runs_.next())
        prefetch_series(*next, column.index, {days}, &store);
      for (const Run& run : symbol.runs) {
        const bool is_wanted = run.is_patch() || !overlap(days, run.days().range()).empty();
        if (!is_wanted || column.index >= run.header.columns.size() ||
            bytes_ > memory_account.limit() / 128 || is_in_buffers(run, column.index))
          continue;
        columns_.emplace(std::pair(&run, property),
                         read_column(store, {&run, 0, run.size()}, column));
        bytes_ += run.header.columns[column.index].size;
      }
    }
  }

  // One thread at a time uses a copy, and takes its stocks in order.
  bool move_to(std::string_view symbol) {
    if (!std::exchange(is_in_use_, true)) prefetch_runs(stocks_);
    for (size_t tried = 0; tried < stocks_.size(); ++tried) {
      if (symbols_[current_] == symbol) return true;
      current_ = current_ + 1 == stocks_.size() ? 0 : current_ + 1;
    }
    return false;
  }

  PackedSource& source_;
  PooledVector<std::string> symbols_;
  PooledVector<fastarray::Runs> stocks_;
  bool is_in_use_ = false;
  size_t current_ = 0;
  std::map<std::pair<const Run*, size_t>, RunColumn> columns_;  // by run and property
  size_t bytes_ = 0;
};

std::shared_ptr<SeriesReader> PackedSource::prefetch(std::span<const std::string> symbols) {
  return make_pooled<Copy>(*this, symbols);
}

}  // namespace

std::unique_ptr<Source> make_packed_source(Relation table, SourceShape shape) {
  return std::make_unique<PackedSource>(table, std::move(shape));
}

}  // namespace mimsy::postgres
