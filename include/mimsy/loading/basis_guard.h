// Reads the table that is being loaded, and keeps a load from mixing two share bases in one stock.
#pragma once

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/feed/part.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/market/splits.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

// The caller must hold the table's writer lock.
class StoredColumns {
 public:
  explicit StoredColumns(Relation table) : table_(table), columns_(target_columns(table)) {}

  const std::vector<TargetColumn>& columns() const { return columns_; }

  void seek(const std::string& symbol) {
    fastarray::Store store(table_, RowExclusiveLock);
    runs_.emplace(find_runs(store, symbol, {}, SnapshotSelf));
  }

  // Reads the range plus a margin of rows on either side, since the nearest row may have no value.
  Series read(std::string_view name, DayRange range) const {
    constexpr size_t kMargin = 100;
    const auto found = std::ranges::find_if(
        columns_, [&](const TargetColumn& column) { return same_word(column.name, name); });
    if (!runs_ || found == columns_.end()) return {};
    fastarray::Store store(table_, RowExclusiveLock);
    return read_series(store, *runs_, found->column, {range, kMargin}).series;
  }

 private:
  Relation table_;
  std::vector<TargetColumn> columns_;
  std::optional<fastarray::SymbolRuns> runs_;
};

// The caller must hold the table's writer lock.
class BasisGuard {
 public:
  struct Decision {
    std::string refusal;    // empty if the stock may be loaded
    bool replaces = false;  // the load replaces a history that is on another share basis
    Days stranded = {};     // the old history's days that the file lacks, to be deleted
  };

  BasisGuard(Relation table, const feed::Part& part, const StoredColumns& columns);

  // Call StoredColumns::seek() for the stock first. `splits` has the stored and the file's.
  Decision check(const feed::Stock& stock, const Series& stored, const Series& loaded,
                 const Splits& splits);

  // Deletes the days in every Decision::stranded. Call this once the new rows are written.
  int64_t delete_stranded_rows();

 private:
  Relation table_;
  const StoredColumns& columns_;
  fastarray::Layout layout_;
  std::vector<std::string> absent_;  // the columns that a split changes and the file lacks
  std::vector<feed::Record> stranded_;
};

}  // namespace mimsy::postgres
