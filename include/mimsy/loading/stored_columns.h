// Reads the table that is being loaded, with this transaction's own changes.
#pragma once

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

// The caller must hold the table's writer lock.
class StoredColumns {
 public:
  explicit StoredColumns(Relation table) : table_(table), columns_(target_columns(table)) {}

  const std::vector<TargetColumn>& columns() const { return columns_; }

  void turn_to(const std::string& symbol) {
    fastarray::Store store(table_, RowExclusiveLock);
    runs_ = find_runs(store, symbol, {}, SnapshotSelf);
  }

  // Reads the range plus a margin of rows on either side, since the nearest row may have no value.
  Series read(std::string_view name, DayRange range) const {
    constexpr size_t kMargin = 100;
    const auto found = std::ranges::find_if(
        columns_, [&](const TargetColumn& column) { return same_word(column.name, name); });
    if (runs_.empty() || found == columns_.end()) return {};
    fastarray::Store store(table_, RowExclusiveLock);
    return read_series(store, runs_, found->column, {range, kMargin}).series;
  }

 private:
  Relation table_;
  std::vector<TargetColumn> columns_;
  std::vector<fastarray::Run> runs_;
};

}  // namespace mimsy::postgres
