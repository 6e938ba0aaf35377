// A source whose runs are read directly.
#include "mimsy/fastarray/column_reader.h"
#include "mimsy/fastarray/directory.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/memory.h"
#include "mimsy/sources/opening.h"

namespace mimsy::postgres {
namespace {

using fastarray::ColumnBytes;
using fastarray::Run;
using fastarray::RunColumn;
using fastarray::Store;

DayRange range_of(const Run& run) {
  return run.size() == 0 ? kNoDays : DayRange{run.days().first(), run.days().last()};
}

class PackedSource final : public Source {
 public:
  PackedSource(Relation table, SourceShape described)
      : Source(std::move(described), SIZE_MAX),
        store_(fastarray::lock_store(table, AccessShareLock)) {
    const fastarray::Layout layout(RelationGetDescr(table));
    for (const SourceShape::Property& property : shape().properties) {
      columns_.push_back(*std::ranges::lower_bound(layout.columns, property.column, {},
                                                   &fastarray::Column::number));
    }
  }

  Days days_of(std::string_view symbol) override {
    Store store = open();
    return days_in(*runs_.find(store, symbol, GetActiveSnapshot()));
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    Store store = open();
    const std::span runs = *runs_.find(store, symbol, GetActiveSnapshot());
    if (runs.empty()) return {};
    const fastarray::Column& column = columns_[property];
    PartialSeries found =
        read_series(runs, column, focus, [&](const Run& run) { return get_column(run, column); });
    runs_.prefetch_next(store, column.index, focus.range);
    return found;
  }

  std::shared_ptr<SeriesReader> prefetch(std::span<const std::string> symbols) override;

 private:
  class Copy;

  std::vector<std::string> list_symbols() override {
    Store store = open();
    return runs_.symbols(store, GetActiveSnapshot());
  }

  std::optional<std::vector<std::string>> look_up(std::string_view name) override {
    Store store = open();
    return fastarray::find_spellings(store, name, GetActiveSnapshot());
  }

  Store open() const {
    require_main_thread();
    fastarray::write_pending_for(GetActiveSnapshot(), shape().table);
    return Store(store_);
  }

  RunColumn get_column(const Run& run, const fastarray::Column& column) {
    if (std::optional<RunColumn> found = read_in_place(run, column)) return std::move(*found);
    Store store = open();
    DayRange& days = days_missed_.try_emplace(column.index, kNoDays).first->second;
    days = hull(days, range_of(run));
    return {run, column, copy_column(store, run, column.index)};
  }

  fastarray::StoreId store_;
  std::vector<fastarray::Column> columns_;
  fastarray::RunFinder runs_;
  std::map<size_t, DayRange> days_missed_;  // by column: those that could not be read in place
};

// Some stocks' runs, with a copy of whatever they are likely to need and cannot read in place.
class PackedSource::Copy final : public SeriesReader {
 public:
  Copy(PackedSource& source, std::span<const std::string> symbols) : source_(source) {
    Store store = source.open();
    stocks_.reserve(symbols.size());
    size_t bytes = 0;
    for (const std::string& symbol : symbols) {
      Copied& stock = stocks_.emplace_back(
          Copied{symbol, source.runs_.find(store, symbol, GetActiveSnapshot())});
      for (const auto& [column, days] : source.days_missed_) {
        source.runs_.prefetch_next(store, column, days);
        for (const Run& run : *stock.runs) {
          const bool is_wanted = run.is_patch() || !overlap(days, range_of(run)).empty();
          if (!is_wanted || column >= run.header.columns.size() ||
              bytes > memory_account.limit() / 128 || is_in_place(run, column))
            continue;
          bytes += stock.columns.emplace_back(Column{&run, column, copy_column(store, run, column)})
                       .copy.bytes.size();
        }
      }
    }
  }

  Days days_of(std::string_view symbol) override {
    const Copied* stock = find(symbol);
    return stock != nullptr ? days_in(*stock->runs) : source_.days_of(symbol);
  }

  std::optional<PartialSeries> read(std::string_view symbol, size_t property,
                                    Focus focus) override {
    const Copied* stock = find(symbol);
    if (stock == nullptr) return source_.read(symbol, property, focus);
    if (stock->runs->empty()) return {};
    const fastarray::Column& wanted = source_.columns_[property];
    return read_series(*stock->runs, wanted, focus, [&](const Run& run) {
      for (const Column& column : stock->columns) {
        if (column.run == &run && column.index == wanted.index)
          return RunColumn(run, wanted, column.copy);
      }
      return source_.get_column(run, wanted);
    });
  }

 private:
  struct Column {
    const Run* run;
    size_t index;
    ColumnBytes copy;
  };
  struct Copied {
    std::string symbol;
    fastarray::Runs runs;
    std::vector<Column> columns = {};
  };

  const Copied* find(std::string_view symbol) const {
    const auto found = std::ranges::find(stocks_, symbol, &Copied::symbol);
    return found == stocks_.end() ? nullptr : &*found;
  }

  PackedSource& source_;
  std::vector<Copied> stocks_;
};

std::shared_ptr<SeriesReader> PackedSource::prefetch(std::span<const std::string> symbols) {
  return std::make_shared<Copy>(*this, symbols);
}

}  // namespace

std::unique_ptr<Source> make_packed_source(Relation table, SourceShape shape) {
  return std::make_unique<PackedSource>(table, std::move(shape));
}

}  // namespace mimsy::postgres
