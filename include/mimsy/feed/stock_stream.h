// Gathers a file's rows by symbol in bounded memory, and passes them on as parts.
#pragma once

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/reader.h"
#include "mimsy/packing/rows_by_symbol.h"

namespace mimsy::feed {

class StockStream {
 public:
  // A callback that gets a stock's sorted rows, and whether any day has two. It must leave one row
  // for each day, with just the part's columns, or else turn the rows into versions.
  using Finish = std::function<void(Stock&, bool has_duplicates)>;

  // Each part starts as a copy of `blank`. Every row that is added has `width` numbers.
  StockStream(Part blank, size_t width, Sink& sink, BadRows& bad_rows, bool may_stream,
              Finish finish_stock);

  // `numbers` has NaN for no value. False if the symbol's earlier rows have already been passed on;
  // the sink has then undone everything.
  bool add(std::string_view symbol, Day day, size_t line, std::span<const double> numbers);
  void finish();

 private:
  bool start_symbol(std::string_view symbol);
  void pass_on(std::vector<std::string> symbols);

  Part blank_;
  Sink& sink_;
  BadRows& bad_rows_;
  Finish finish_stock_;
  packing::RowsBySymbol rows_;
  std::vector<std::string> held_;  // the symbols not yet passed on, while streaming
  bool may_stream_;                // false once a symbol's rows turn out to be scattered
  bool has_streamed_ = false;
};

}  // namespace mimsy::feed
