// A SELECT whose rows are taken one at a time, straight from the executor.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

// A SELECT that is ready to run any number of times. It lives in the current memory context.
struct PlannedSql {
  // It takes one parameter if that has a type.
  explicit PlannedSql(const std::string& sql, Oid parameter = InvalidOid);

  const char* text;
  Oid parameter_type;
  PlannedStmt* plan;
};

// It runs under the active snapshot, in the memory context that is current when it opens. Unless
// the transaction aborts, close() must be called.
class Cursor {
 public:
  explicit Cursor(const std::string& sql) : Cursor(PlannedSql(sql)) {}
  // `flags` are for ExecutorStart().
  explicit Cursor(const PlannedSql& sql, Datum parameter = 0, int flags = 0);

  TupleDesc columns() const { return query_->tupDesc; }
  double cost() const { return query_->plannedstmt->planTree->total_cost; }

  QueryDesc* query() const { return query_; }

  // Null after the last row. Every attribute of the slot has been extracted.
  TupleTableSlot* next();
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
