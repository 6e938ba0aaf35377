// Finds a price file's header, what each column is, and how it writes numbers and dates.
#pragma once

#include "mimsy/feed/csv.h"
#include "mimsy/feed/options.h"

namespace mimsy::feed {

struct NumberColumn {
  size_t cell;
  std::string name;
};

struct FileLayout {
  CsvReader records;  // those after the header
  std::vector<std::string> header;
  size_t date = 0;
  std::optional<size_t> symbol;
  std::vector<NumberColumn> numbers;
  std::vector<std::string> ignored;  // columns of text
  DecimalMark decimal_mark = DecimalMark::kPoint;
  DateOrder date_order = DateOrder::kMonthFirst;
};

// A convention is taken from the first cell that can be read only one way. If no cell settles it,
// and it matters, that is an error which names the option.
FileLayout find_layout(std::string_view text, const Options& options);

}  // namespace mimsy::feed
