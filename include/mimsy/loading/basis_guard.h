// Keeps a load from mixing, in one stock, prices from before and after a vendor restated them.
#pragma once

#include "mimsy/feed/part.h"
#include "mimsy/loading/stored_columns.h"
#include "mimsy/market/splits.h"

namespace mimsy::postgres {

// Needs the writer lock.
class BasisGuard {
 public:
  struct Ruling {
    std::string refusal;    // empty if the stock may be loaded
    bool replaces = false;  // a history in other shares
    Days stranded = {};     // that history's days which the new one lacks, and which are deleted
  };

  BasisGuard(Relation table, const feed::Part& part, const StoredColumns& columns);

  // The columns must be turned to the stock. The splits are those on record and in the file.
  Ruling check(const feed::Stock& stock, const Series& stored, const Series& loaded,
               const Splits& splits);

  // Call it once the new rows are written.
  int64_t delete_stranded_rows();

 private:
  Relation table_;
  const StoredColumns& columns_;
  fastarray::Layout layout_;
  std::vector<std::string> absent_;  // the columns that a split changes and the file lacks
  std::vector<feed::Record> stranded_;
};

}  // namespace mimsy::postgres
