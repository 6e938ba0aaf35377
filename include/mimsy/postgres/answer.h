// The rows that answer a Mimsy query.
#pragma once

#include "mimsy/language/translator.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/database.h"

namespace mimsy::postgres {

enum class Shape {
  kLong,     // mimsy(): a row for each value
  kWide,     // mimsy.rows(): the columns of the SQL
  kWatched,  // mimsy.watched(): as kLong
  kDrawn,    // mimsy.graph(): likewise
  kSummary,  // a row of series for each stock
};

enum LongColumn {
  kDateColumn,
  kSymbolColumn,
  kAttributeColumn,
  kValueColumn,
  kEventColumn,
  kStepColumn,
  kLongColumns
};

// Also gives the translator's notices.
language::Translation translate(language::Query query,
                                language::Purpose purpose = language::Purpose::kRows);

// The SQL for a query that changes nothing. Any other statement is an error.
language::Translation translate_text(const language::Request& request,
                                     language::Purpose purpose = language::Purpose::kRows);

// "date date, close double precision"
std::string column_definitions(TupleDesc columns);

// Lives in the current memory context, like its Cursor.
class Answer {
 public:
  // With the long shape the text may also be a command, which is carried out and has no rows.
  Answer(const language::Request& request, Shape shape, TupleDesc columns);

  // Fills a row of the columns, which is valid until the next call.
  bool next(Datum* values, bool* nulls);
  void for_each_wide(const std::function<void(const TupleTableSlot&)>& visit);
  void close();

  const language::Translation& translation() const { return translation_; }

 private:
  bool next_long(Datum* values, bool* nulls);

  std::shared_ptr<const Database> database_ = std::make_shared<Database>();
  // While these are open, the session cannot truncate or rewrite them.
  std::vector<Relation> tables_;
  language::Translation translation_;
  std::optional<Cursor> cursor_;
  Shape shape_;
  std::vector<Datum> attributes_;
  TupleTableSlot* wide_ = nullptr;
  size_t attribute_ = 0;  // the next of `wide_` to give
};

// Which shape a C function gives, if it is mimsy() or mimsy.rows().
std::optional<Shape> shape_of(PGFunction function);

}  // namespace mimsy::postgres
