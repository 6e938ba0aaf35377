// Reads the cells of a row of prices, splits or dividends as the numbers that are stored.
#pragma once

#include "mimsy/feed/part.h"
#include "mimsy/feed/row_reader.h"
#include "mimsy/text.h"

namespace mimsy::feed {

class NumberCells {
 public:
  enum class Reading {
    kPlain,
    kPrice,
    kCrsp,
    kReturn,
    kSplit,
    kPriceFactor,
    kNewShares,
    kOldShares,
    kDividend
  };
  struct Source {
    size_t cell;
    size_t column;  // an index into columns()
    Reading reading;
  };
  // A row's cells that are about one symbol. If `symbol` is empty, the row or the user gives it.
  struct SymbolCells {
    std::string symbol;
    std::optional<size_t> own_date = {};
    std::vector<Source> sources = {};
  };

  explicit NumberCells(RowReader& rows);

  const std::vector<std::string>& columns() const { return columns_; }
  const std::vector<SymbolCells>& symbols() const { return symbols_; }

  // Reads one symbol's cells of the current row into `numbers`, with NaN for a missing value.
  void read(const SymbolCells& cells, double* numbers) {
    for (const Source& source : cells.sources) {
      numbers[source.column] =
          source.reading <= Reading::kPrice ? rows_.number(source.cell) : read_special(source);
      if (numbers[source.column] <= 0 && source.reading == Reading::kPrice) has_low_price_ = true;
    }
    if (has_low_price_) clear_missing_prices(cells, numbers);
    if (needs_more_) derive(numbers);
  }

  // Adds a split wherever the stock's share factor (see is_share_factor) changes between rows.
  void add_factor_splits(packing::Rows& rows) const;

  std::vector<std::string> notes() const;

 private:
  void plan_symbols();
  size_t place_of(std::string_view name);
  std::optional<size_t> find(std::string_view name) const { return position_in(columns_, name); }
  double read_special(const Source& source);
  void clear_missing_prices(const SymbolCells& cells, double* numbers);
  void derive(double* numbers);
  void sort_by_type(double* numbers);

  RowReader& rows_;
  const FileLayout& layout_;
  std::vector<std::string> columns_;
  std::vector<SymbolCells> symbols_;
  std::optional<size_t> close_;
  std::optional<size_t> factor_;
  std::optional<size_t> previous_close_;  // set if returns are computed from this column
  bool needs_more_ = false;
  bool has_low_price_ = false;  // the current row has a price of 0 or less
  size_t missing_prices_ = 0;
  size_t other_actions_ = 0;
  std::string first_other_action_;
};

}  // namespace mimsy::feed
