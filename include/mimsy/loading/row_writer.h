// Inserts and updates single rows through the executor, so that defaults, constraints, generated
// columns and triggers work as they do for SQL.
#pragma once

#include <span>
#include <vector>

#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

// The caller checks privileges.
class RowWriter {
 public:
  // The caller sets the `given` columns of each new row, and changes only those in an update.
  RowWriter(Relation table, std::span<const AttrNumber> given);

  TupleTableSlot* row() { return row_; }
  TupleTableSlot* old_row() { return old_row_; }

  void insert();
  // old_row() must hold the stored row, with its ctid.
  void update();
  void finish();

 private:
  struct Default {
    int index;
    ExprState* expression;  // null for NULL
  };

  ResultRelInfo* result_ = nullptr;
  EState* state_ = nullptr;
  EPQState recheck_{};
  TupleTableSlot* row_ = nullptr;
  TupleTableSlot* old_row_ = nullptr;
  std::vector<Default> defaults_;
};

}  // namespace mimsy::postgres
