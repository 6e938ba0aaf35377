// The columns in which an answer is given, and how its rows fill the executor's slots.
#pragma once

#include "mimsy/language/translator.h"
#include "mimsy/pg/compat.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::postgres {

struct AnswerColumn {
  // The last four are values that stand for something else, as in backtest::Column.
  enum Kind {
    kSymbol,
    kNoSymbol,
    kAttribute,
    kDate,
    kEvent,
    kStep,
    kValue,
    kDay,
    kCount,
    kText,
    kJson
  };

  Oid type() const;

  Kind kind;
  std::string name;
  size_t attribute = 0;  // of a value in the wide layout
};

struct Layout {
  // That of mimsy(), and that of mimsy.rows(). The query need not have been resolved.
  static Layout of_values(const language::Query& query);
  static Layout wide(const language::Query& query);
  // That of mimsy.backtest(), mimsy.trades() or mimsy.orders().
  static Layout of_report(const language::Query& query, backtest::Report report);

  // "date date, close double precision"
  std::string definitions() const;

  bool is_long;  // with a row for each value, and not a column for each attribute
  std::vector<AnswerColumn> columns;
  std::vector<std::string> attributes;
};

std::string column_definition(const std::string& name, Oid type);

class RowReader {
 public:
  explicit RowReader(Layout layout);

  // Fills the slot's arrays, which are valid until the next call. `refill` gives the next block.
  template <class Refill>
  bool next(TupleTableSlot& slot, Refill refill) {
    while (!next_in_block(slot)) {
      if (!refill(block_)) return false;
      start_block();
    }
    return true;
  }

 private:
  bool next_in_block(TupleTableSlot& slot);
  void start_block();
  void fill(TupleTableSlot& slot, size_t row, size_t attribute);
  Datum datum_of(const AnswerColumn& column, double value);

  Layout layout_;
  std::vector<packing::Bytes> attributes_;  // as text datums
  packing::Bytes symbol_;
  std::vector<packing::Bytes> texts_;  // for each column, the datum of its text
  RowBlock block_;
  size_t rows_ = 0;
  size_t row_ = 0;
  size_t attribute_ = 0;
};

}  // namespace mimsy::postgres
