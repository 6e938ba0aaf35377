// A SELECT whose rows are taken one at a time, straight from the executor.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

class Share;

// Null after the last row. Every attribute of the slot has been extracted. It may ereport.
TupleTableSlot* next_row(PlanState* node);

// It runs under the active snapshot, in the memory context that is current when it opens. Unless
// the transaction aborts, close() must be called.
class Cursor {
 public:
  explicit Cursor(const std::string& sql);

  TupleDesc columns() const { return query_->tupDesc; }
  double cost() const { return query_->plannedstmt->planTree->total_cost; }

  // That of its executor, in which its function calls keep their state.
  MemoryContext memory() const { return query_->estate->es_query_cxt; }
  // As next_row().
  TupleTableSlot* next(Share* share = nullptr);
  void close();

 private:
  QueryDesc* query_ = nullptr;
};

// What `visit` allocates in the current memory context is freed at the end.
void for_each_row(const std::string& sql,
                  const std::function<void(const Datum* values, const bool* nulls)>& visit);

// Runs statements that may write. The parameters are text[], and any result is a row of bigints.
std::vector<int64> execute(const std::string& sql, std::vector<Datum> parameters = {});

}  // namespace mimsy::postgres
