// Goes through a file's rows, reads their cells, and sets aside those that are bad.
#pragma once

#include <cmath>

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/reader.h"
#include "mimsy/feed/stamps.h"
#include "mimsy/text.h"

namespace mimsy::feed {

class RowReader {
 public:
  RowReader(const Input& input, const FileLayout& layout, const Options& options);

  // Moves to the next well-formed row. The cells that a short row lacks read as empty.
  bool next();
  size_t line() const { return records_.line(); }

  // These read a cell of the current row, and reject the row if the cell cannot be read.
  std::string_view text(size_t column) const {
    return column < records_.cells().size() ? records_.cells()[column] : std::string_view();
  }
  std::string_view symbol(size_t column);
  Day date(size_t column) {
    // An ISO date is usually in the same month as the last one, so only its day needs parsing.
    const std::string_view cell = text(column);
    if (cell.size() == 10 && std::memcmp(cell.data(), month_.data(), month_.size()) == 0 &&
        is_digit(cell[8]) && is_digit(cell[9])) {
      const int day = (cell[8] - '0') * 10 + (cell[9] - '0');
      if (day >= 1 && day <= 28) return month_start_ + day - 1;
    }
    return other_date(column);
  }
  // The time of the last date that was read, in a file with several bars a day.
  int second() const { return second_; }
  // Gives NaN if the cell is empty or spells a missing value.
  double number(size_t column) {
    const double bare = conventions_.has_decimal_point() ? read_short_number(text(column)) : NAN;
    return std::isnan(bare) ? other_number(column) : bare;
  }
  double ratio(size_t column);

  void reject(std::string cause);
  void reject(size_t column, std::string_view problem);
  bool is_good() const { return cause_.empty(); }

  const FileLayout& layout() const { return layout_; }
  const Options& options() const { return options_; }
  Conventions& conventions() { return conventions_; }
  const Stamps& stamps() const { return stamps_; }
  BadRows& bad_rows() { return bad_rows_; }
  // How many lines of text follow the last row.
  size_t footer_lines() const { return notes_.count(); }
  bool has_other_table() const { return has_other_table_; }

 private:
  Day other_date(size_t column);
  double other_number(size_t column);
  void check_shape();
  void finish_row();
  bool is_note() const;

  const FileLayout& layout_;
  const Options& options_;
  Records records_;
  Conventions conventions_;
  Stamps stamps_;
  int second_ = 0;
  bool has_other_table_ = false;
  std::array<char, 8> month_{'\n'};  // such as "2020-01-"
  Day month_start_ = 0;
  bool in_row_ = false;
  bool has_short_rows_ = false;
  std::string cause_;
  BadRows bad_rows_;
  BadRows notes_;  // lines of text: a footer, or bad rows if a good row follows
};

// A column of symbols or group names. An option overrides it, and the file's name is the fallback.
class NameColumn {
 public:
  NameColumn(RowReader& rows, std::string_view name, const std::string& option)
      : rows_(rows),
        column_(option.empty() ? rows.layout().find(name) : std::nullopt),
        given_(rows.layout().default_for(name, option, rows.options())) {}

  std::string_view read() { return column_ ? rows_.symbol(*column_) : given_; }

 private:
  RowReader& rows_;
  std::optional<size_t> column_;
  std::string given_;
};

// The readers of each kind of feed.

// Reads prices, splits or dividends. False if it undid the parts it had sent, and must be rerun.
bool read_numbers(RowReader& rows, Sink& sink, bool may_stream);

// The same, for fundamentals.
bool read_filings(const Input& input, RowReader& rows, Sink& sink, bool may_stream);

std::vector<Record> read_list(RowReader& rows);
std::vector<Record> read_trades(RowReader& rows, Sink& sink);
// A list is limited because all of it is held in memory. This throws if it has too many entries.
void check_list_size(size_t records);
size_t require_column(const RowReader& rows, std::string_view name);

// Reads a purge file of bare lines, each a symbol and dates. Gives nothing if it has a header.
std::optional<std::vector<Record>> read_bare_purge(const Input& input, const Options& options,
                                                   BadRows& bad_rows);
std::vector<Record> read_purge(RowReader& rows);

// Makes an empty part that carries the load's options.
Part part_for(const Options& options, Feed feed);

}  // namespace mimsy::feed
