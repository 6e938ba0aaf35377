// Writes a file's prices into a fastarray table, skipping rows that are already stored unchanged.
#pragma once

#include "mimsy/fastarray/layout.h"
#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"
#include "mimsy/loading/row_writer.h"

namespace mimsy::postgres {

// The caller must hold the writer lock, so that stored rows cannot change after they are compared.
class Upserter {
 public:
  // The table must have each of `columns` that is not an action.
  Upserter(Relation table, std::span<const std::string> columns);

  // Moves the rows that the table's column types cannot hold to `bad_rows`.
  void reject_misfits(feed::Stock& stock, feed::BadRows& bad_rows) const;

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
