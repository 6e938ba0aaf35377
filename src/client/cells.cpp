// The cells of a table as people see them.
#include "mimsy/client/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/client/output.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

constexpr size_t kLongestStockName = 36;  // in bytes

// Rounds to 7 significant digits, but keeps at least the whole part and two decimals.
std::string rounded(std::string_view text) {
  const double value = parse_double(text).value_or(NAN);
  if (text.size() <= 8 || !std::isfinite(value)) return std::string(text);
  const double size = std::abs(value);
  return fmt::format("{:.{}g}", value,
                     size < 1e5 || size >= 1e15 ? 7 : static_cast<int>(std::log10(size)) + 3);
}

// Two, or up to four if the column's largest percentage needs them to have three digits.
int percent_decimals(double largest) {
  return largest == 0 || largest >= 1 ? 2 : largest >= 0.1 ? 3 : 4;
}

std::string as_percentage(std::string_view text, double factor, int decimals) {
  const double value = parse_double(text).value_or(NAN) * factor;
  if (!std::isfinite(value)) return rounded(text);
  if (std::abs(value) >= 1e15) return fmt::format("{:.7g}%", value);
  const bool rounds_to_zero = std::abs(value) < 0.5 * std::pow(10, -decimals);
  return fmt::format("{:.{}f}%", rounds_to_zero ? 0 : value, decimals);
}

}  // namespace

std::string shown_name(std::string_view name) {
  if (name.size() <= kLongestStockName) return printable(name);
  return printable(prefix(name, kLongestStockName - 3)) + "...";
}

CellStyler::CellStyler(std::span<const Column> columns, const TableStyle& style)
    : style_(style), columns_(columns.begin(), columns.end()) {
  if (has_names()) columns_.insert(columns_.begin() + 1, {"name", Column::Type::kText});
  percent_factors_ = style.percent_factors;
  percent_factors_.insert(percent_factors_.begin(), columns_.size() - percent_factors_.size(), 0);
}

std::vector<std::string> CellStyler::cells_of(std::span<const Cell> row) const {
  std::vector<std::string> cells;
  for (const Cell& cell : row) cells.emplace_back(cell.value_or(""));
  if (has_names()) {
    const auto found = style_.stock_names.find(cells.front());
    cells.insert(cells.begin() + 1, found == style_.stock_names.end() ? "" : found->second);
  }
  return cells;
}

void CellStyler::choose_formats(const FetchedRows& rows) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    double largest = 0;
    for (size_t row = 0; row < rows.size() && percent_factors_[i] != 0; ++row)
      largest = std::max(largest, std::abs(parse_double(rows[row][i]).value_or(0)));
    percent_decimals_.push_back(percent_decimals(largest * percent_factors_[i]));
  }
}

void CellStyler::format(std::vector<std::string>& cells) const {
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string& text = cells[i];
    cells[i] = i == 1 && has_names() ? shown_name(text)
               : percent_factors_[i] != 0
                   ? as_percentage(text, percent_factors_[i], percent_decimals_[i])
               : columns_[i].type == Column::Type::kFloat ? rounded(text)
                                                          : printable(text);
  }
}

}  // namespace mimsy::client
