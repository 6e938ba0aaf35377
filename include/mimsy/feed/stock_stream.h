// Gathers a file's rows by symbol in bounded memory, and passes them on as parts.
#pragma once

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/reader.h"
#include "mimsy/packing/rows_by_symbol.h"

namespace mimsy::feed {

class StockStream {
 public:
  // Each part is like `blank`. `finish_stock` gets a stock's rows once they are complete.
  StockStream(Part blank, Sink& sink, BadRows& bad_rows, bool may_stream,
              std::function<void(packing::Rows&)> finish_stock);

  // `numbers` has NaN for no value. False if the symbol's earlier rows have already been passed on;
  // the sink has then undone everything.
  bool add(std::string_view symbol, Day day, size_t line, std::span<const double> numbers);
  void finish();

 private:
  bool start_symbol(std::string_view symbol);
  void pass_on(std::vector<std::string> symbols);
  packing::Rows without_repeats(const std::string& symbol, const packing::Rows& rows);

  Part blank_;
  Sink& sink_;
  BadRows& bad_rows_;
  std::function<void(packing::Rows&)> finish_stock_;
  packing::RowsBySymbol rows_;
  std::vector<std::string> held_;  // while it may stream, the symbols not yet passed on
  bool may_stream_;                // while no symbol has come twice
  bool has_streamed_ = false;
};

}  // namespace mimsy::feed
