// The cells of a table as people see them: rounded, as percentages, and with the stocks' names.
#pragma once

#include "mimsy/session/exhibits.h"

namespace mimsy::client {

class CellStyler {
 public:
  CellStyler(std::span<const Column> columns, const TableStyle& style);

  const std::vector<Column>& columns() const { return columns_; }
  // A row's text for each of those columns, still with all its digits.
  std::vector<std::string> cells_of(std::span<const Cell> row) const;
  // Settles, from the first rows, what must not change in later ones.
  void choose_formats(const FetchedRows& rows);
  void format(std::vector<std::string>& cells) const;

 private:
  bool has_names() const { return !style_.stock_names.empty(); }

  const TableStyle& style_;
  std::vector<Column> columns_;
  // These two are for each column.
  std::vector<double> percent_factors_;
  std::vector<int> percent_decimals_;
};

std::string shown_name(std::string_view name);

}  // namespace mimsy::client
