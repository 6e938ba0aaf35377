// Adds or changes a table's rows: directly, or through the executor where it has rules of its own.
#pragma once

#include <span>
#include <vector>

#include "mimsy/fastarray/layout.h"
#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"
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

// The caller must hold the writer lock, so that stored rows cannot change after they are compared.
class Upserter {
 public:
  // The table must have each of `columns` that is not an action.
  Upserter(Relation table, std::span<const std::string> columns);

  // Moves the rows that the table's column types cannot hold to `bad_rows`.
  void reject_unstorable_rows(feed::Stock& stock, feed::BadRows& bad_rows) const;

  // Inserts or updates the stock's rows. Call this at most once for each symbol.
  void add(const feed::Stock& stock);
  feed::Counts finish();

 private:
  struct Given {
    size_t in_file;
    fastarray::Column column;
  };
  struct Edits;

  void add_row(Edits& edits, const packing::Rows& file, size_t row, const packing::Rows* stored,
               size_t index) const;
  void write_directly(const std::string& symbol, Edits& edits);
  void write_through_executor(const std::string& symbol, const Edits& edits);

  Relation table_;
  fastarray::Layout layout_;
  std::vector<Given> given_;
  std::vector<size_t> others_;       // the places of the columns that the file lacks
  bool is_alike_ = false;            // the file's rows already have the table's layout
  std::optional<RowWriter> writer_;  // if the table has triggers, constraints or defaults
  feed::Counts counts_;
};

}  // namespace mimsy::postgres
