// Runs SQL that gives a row of series for each stock, and makes those into rows or a total.
#pragma once

#include "mimsy/executor/database.h"
#include "mimsy/executor/share.h"
#include "mimsy/functions/repeat_arguments.h"
#include "mimsy/language/translator.h"
#include "mimsy/pg/cursor.h"

namespace mimsy::postgres {

// Lives in the current memory context, like its Cursor.
class Evaluation {
 public:
  Evaluation(const language::Translation& translation, const Database& database);

  // Some rows of a stock, or perhaps none. False after the last stock, and then not used again.
  bool next(RowBlock& block, Share& share);
  void add_to(Summary& summary, Share& share);
  // For a shard's part in a section.
  void add_to(Section& section, Share& share);
  void for_each_series(Share& share,
                       const std::function<void(std::string_view key, const Series&)>& visit);
  void close() { cursor_.close(); }

 private:
  bool next_stock(Share& share);

  const language::Translation& translation_;
  Cursor cursor_;
  std::vector<TypedDatum> columns_;  // of the stock in hand; a NULL is 0
  std::unique_ptr<RepeatBlocks> repeat_;
};

}  // namespace mimsy::postgres
