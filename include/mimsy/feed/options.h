// What a caller tells the reader about a file.
#pragma once

#include <string>
#include <vector>

#include "mimsy/feed/cells.h"

namespace mimsy::feed {

struct Options {
  std::string file;  // for messages, and for the symbol if nothing else gives one
  std::optional<std::string> symbol;
  std::optional<DateOrder> date_order;
  std::optional<DecimalMark> decimal_mark;
  std::vector<std::string> known_columns;  // numeric, whatever their cells hold
  int last_year = 0;                       // for years of two digits
};

// "prices.csv, line 3", or "line 3".
std::string place_in(const Options& options, size_t line);

}  // namespace mimsy::feed
