// Keeps a load from mixing, in one stock, prices from before and after a vendor restated them.
#pragma once

#include "mimsy/feed/part.h"
#include "mimsy/loading/stored_columns.h"
#include "mimsy/market/splits.h"

namespace mimsy::postgres {

// The caller must hold the table's writer lock.
class BasisGuard {
 public:
  struct Ruling {
    std::string refusal;    // empty if the stock may be loaded
    bool replaces = false;  // the load replaces a history that is on another share basis
    Days stranded = {};     // the old history's days that the file lacks, to be deleted
  };

  BasisGuard(Relation table, const feed::Part& part, const StoredColumns& columns);

  // Call StoredColumns::turn_to() for the stock first. `splits` has the stored and the file's.
  Ruling check(const feed::Stock& stock, const Series& stored, const Series& loaded,
               const Splits& splits);

  // Deletes the days in every Ruling::stranded. Call this once the new rows are written.
  int64_t delete_stranded_rows();

 private:
  Relation table_;
  const StoredColumns& columns_;
  fastarray::Layout layout_;
  std::vector<std::string> absent_;  // the columns that a split changes and the file lacks
  std::vector<feed::Record> stranded_;
};

}  // namespace mimsy::postgres
