// Gathers a file's rows by symbol in bounded memory, and passes them on as parts.
#pragma once

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/reader.h"
#include "mimsy/packing/rows_by_symbol.h"

namespace mimsy::feed {

class StockStream {
 public:
  // Is given a stock's rows in order, and whether any day has two. It must leave one row for a day,
  // with the part's columns.
  using Finish = std::function<void(Stock&, bool has_duplicates)>;

  // Each part is like `blank`. Rows come with `width` numbers.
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
  std::vector<std::string> held_;  // while it may stream, the symbols not yet passed on
  bool may_stream_;                // while no symbol has come twice
  bool has_streamed_ = false;
};

}  // namespace mimsy::feed
