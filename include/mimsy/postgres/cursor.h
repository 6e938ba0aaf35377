// A SELECT whose rows are taken one at a time, straight from the executor.
#pragma once

#include <string>

#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

// It runs under the active snapshot, in the memory context that is current when it opens. Unless
// the transaction aborts, close() must be called.
class Cursor {
 public:
  explicit Cursor(const std::string& sql);

  TupleDesc columns() const { return query_->tupDesc; }
  double cost() const { return query_->plannedstmt->planTree->total_cost; }

  // Null after the last row. Every attribute of the slot has been extracted.
  TupleTableSlot* next();
  void close();

 private:
  QueryDesc* query_;
};

// Runs a statement that may write.
void execute(const std::string& sql);

}  // namespace mimsy::postgres
