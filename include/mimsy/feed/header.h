// Finds how a file is delimited, where its rows start, and what it calls its columns.
#pragma once

#include "mimsy/feed/options.h"
#include "mimsy/feed/records.h"

namespace mimsy::feed {

using Cells = std::vector<std::string>;

struct Header {
  // Starts reading the file again, skipping the header so that next() gives the first row.
  Records rows(const Input& input) const;

  Format format;
  size_t records = 0;  // how many records come before the first row
  Cells headings;
  Cells symbols;                   // one for each heading, if a second line names them
  std::optional<size_t> dates_at;  // the first column that holds dates
  Cells first_row;
  std::string title = {};  // the start of the first line, if that is above the headings
  bool has_date_for_each_symbol = false;
  bool is_supposed = false;  // the file has no header, and this one is guessed from the rows
};

Header find_header(const Input& input, const Options& options);

}  // namespace mimsy::feed
