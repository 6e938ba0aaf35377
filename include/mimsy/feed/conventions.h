// Whether a file puts the day or the month first, and which mark it has for decimals.
//
// Each convention is settled by the first cell that can be read only one way. If an ambiguous cell
// comes first, the file is searched for such a cell. If there is none, the error names the option
// to set.
#pragma once

#include "mimsy/feed/file_layout.h"

namespace mimsy::feed {

Error ambiguous_date(std::string_view cell, const std::string& place = {});

class Conventions {
 public:
  Conventions(const Input& input, const FileLayout& layout, const Options& options);

  std::optional<Day> date(std::string_view cell, size_t line);
  std::optional<double> number(std::string_view cell, size_t line);
  bool has_decimal_point() const { return mark_ == DecimalMark::kPoint; }
  DecimalMark mark() const { return mark_.value_or(DecimalMark::kPoint); }

  // Lists the conventions that are known so far, as in "day first, decimal comma".
  std::string describe() const;
  // These give the reason that follows a quoted cell in the report of a bad row.
  std::string why_no_date(std::string_view cell) const;
  std::string why_no_number(std::string_view cell) const;

 private:
  void check_year_is_last() const;

  const Input& input_;
  const FileLayout& layout_;
  const Options& options_;
  std::vector<size_t> date_columns_;
  std::vector<size_t> number_columns_;
  std::optional<DateOrder> order_;
  std::optional<DecimalMark> mark_;
};

}  // namespace mimsy::feed
