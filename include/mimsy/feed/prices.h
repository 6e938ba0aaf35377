// Reads a price file into rows.
#pragma once

#include <map>
#include <span>

#include "mimsy/feed/options.h"

namespace mimsy::feed {

struct Row {
  Day day;
  uint32_t line;
  size_t first_value;
};

// Counts bad rows, and describes the first few.
class BadRows {
 public:
  void add(const Options& options, size_t line, std::string_view cause);

  size_t count() const { return count_; }
  const std::vector<std::string>& reports() const { return reports_; }
  // Throws an error that lists them, if there are any.
  void refuse_any() const;

 private:
  size_t count_ = 0;
  std::vector<std::string> reports_;
};

struct Prices {
  // A number for each column, or NaN where the file has none.
  std::span<const double> values_of(const Row& row) const {
    return std::span(values).subspan(row.first_value, columns.size());
  }

  std::vector<std::string> columns;
  std::vector<std::string> ignored_columns;
  bool has_symbol_column = false;
  // Each symbol's rows are in order of day, with no day twice.
  std::map<std::string, std::vector<Row>, std::less<>> stocks;
  std::vector<double> values;
  BadRows bad_rows;
};

// Throws only if the file as a whole cannot be read.
Prices read_prices(std::string_view text, const Options& options);

}  // namespace mimsy::feed
