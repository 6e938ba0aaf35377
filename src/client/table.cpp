// Rows as an aligned table.
#include "mimsy/client/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/client/output.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

constexpr size_t kRowsMeasured = 1000;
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

std::string shown_name(std::string_view name) {
  if (name.size() <= kLongestStockName) return printable(name);
  return printable(prefix(name, kLongestStockName - 3)) + "...";
}

class TableSink final : public RowSink {
 public:
  TableSink(Write write, bool counts_rows, TableStyle style)
      : write_(std::move(write)), counts_rows_(counts_rows), style_(std::move(style)) {}

  void begin(std::span<const Column> columns) override {
    columns_.clear();
    for (const Column& column : columns) columns_.push_back({column, printable(column.name)});
    const std::vector<double>& factors = style_.percent_factors;
    for (size_t i = 1; i <= std::min(factors.size(), columns_.size()); ++i)
      columns_[columns_.size() - i].percent_factor = factors[factors.size() - i];
    if (has_names()) columns_.insert(columns_.begin() + 1, {{"name", Column::Type::kText}, "name"});
    rows_ = 0;
  }

  void add(std::span<const Cell> row) override {
    std::vector<std::string>& cells = held_.emplace_back();
    for (const Cell& cell : row) cells.emplace_back(cell.value_or(""));
    if (has_names()) {
      const auto found = style_.stock_names.find(cells.front());
      cells.insert(cells.begin() + 1, found == style_.stock_names.end() ? "" : found->second);
    }
    if (++rows_ >= kRowsMeasured) flush();
  }

  void end() override {
    flush();
    if (counts_rows_) write_(fmt::format("({} row{})\n", rows_, rows_ == 1 ? "" : "s"));
  }

 private:
  struct Shape : Column {
    size_t width() const { return std::max(width_of(heading), whole + fraction); }

    std::string heading;
    size_t whole = 0;
    size_t fraction = 0;  // with its point
    double percent_factor = 0;
    int percent_decimals = 0;
  };

  bool has_names() const { return !style_.stock_names.empty(); }

  std::string shown(std::string_view text, size_t i) const {
    const Shape& column = columns_[i];
    if (i == 1 && has_names()) return shown_name(text);
    if (column.percent_factor != 0)
      return as_percentage(text, column.percent_factor, column.percent_decimals);
    return column.type == Column::Type::kFloat ? rounded(text) : printable(text);
  }

  // Settles, from the first rows, what must not change in later ones.
  void choose_formats() {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].percent_factor == 0) continue;
      double largest = 0;
      for (const std::vector<std::string>& cells : held_)
        largest = std::max(largest, std::abs(parse_double(cells[i]).value_or(0)));
      columns_[i].percent_decimals = percent_decimals(largest * columns_[i].percent_factor);
    }
    if (rows_ < kRowsMeasured) return;
    // Any stock may yet come.
    for (const auto& [symbol, name] : style_.stock_names)
      columns_[1].whole = std::max(columns_[1].whole, width_of(shown_name(name)));
  }

  void format_held_rows() {
    for (std::vector<std::string>& cells : held_) {
      for (size_t i = 0; i < cells.size(); ++i) {
        cells[i] = shown(cells[i], i);
        const auto [whole, fraction] = widths_of(cells[i], columns_[i]);
        columns_[i].whole = std::max(columns_[i].whole, whole);
        columns_[i].fraction = std::max(columns_[i].fraction, fraction);
      }
    }
  }

  static std::pair<size_t, size_t> widths_of(std::string_view cell, const Column& column) {
    if (!column.is_number()) return {width_of(cell), 0};
    const size_t point = std::min(cell.find('.'), cell.size());
    return {point, cell.size() - point};
  }

  // `cell_at` gives a column's text, and how far from its right edge a number ends.
  template <class CellAt>
  void write_line(CellAt cell_at) {
    line_.clear();
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto [text, inset] = cell_at(i);
      const size_t room = columns_[i].width() - width_of(text);
      const size_t after = columns_[i].is_number() ? inset : room;
      ((line_ += i == 0 ? " " : " | ").append(room - after, ' ') += text).append(after, ' ');
    }
    write_(line_.erase(line_.find_last_not_of(' ') + 1) += '\n');
  }

  void flush() {
    const bool is_first = held_.size() == rows_;
    if (is_first) choose_formats();
    format_held_rows();
    if (is_first) {
      write_line(
          [&](size_t i) { return std::pair<std::string_view, size_t>(columns_[i].heading, 0); });
      std::string rule;
      for (const Shape& column : columns_)
        (rule += rule.empty() ? "" : "+").append(column.width() + 2, '-');
      write_(rule + '\n');
    }
    for (const std::vector<std::string>& cells : held_) {
      write_line([&](size_t i) {
        return std::pair<std::string_view, size_t>(
            cells[i], columns_[i].fraction - widths_of(cells[i], columns_[i]).second);
      });
    }
    held_.clear();
  }

  Write write_;
  bool counts_rows_;
  TableStyle style_;
  std::vector<Shape> columns_;
  std::vector<std::vector<std::string>> held_;
  size_t rows_ = 0;
  std::string line_;
};

}  // namespace

std::vector<double> percent_factors_of_rows(std::string_view units) {
  std::vector<double> factors;
  for (size_t start = 0; start <= units.size();) {
    const std::string_view unit = units.substr(start, units.find(',', start) - start);
    factors.push_back(unit == "fraction" ? 100 : unit == "percentage" ? 1 : 0);
    start += unit.size() + 1;
  }
  return factors;
}

std::vector<double> percent_factors_of_summary(std::string_view units) {
  const std::vector<double> factors = sorted_unique(percent_factors_of_rows(units));
  const double shared = factors.size() == 1 ? factors.front() : 0;
  // The mean, median, stdev, min, max, pct_positive, t and baseline.
  return {shared, shared, shared, shared, shared, 1, 0, shared};
}

std::unique_ptr<RowSink> make_table_sink(Write write, bool counts_rows, TableStyle style) {
  return std::make_unique<TableSink>(std::move(write), counts_rows, std::move(style));
}

void write_table(const Write& write, std::span<const Column> columns,
                 std::span<const std::vector<std::string>> rows) {
  const std::unique_ptr<RowSink> table = make_table_sink(write, false, {});
  table->begin(columns);
  for (const std::vector<std::string>& row : rows)
    table->add(std::vector<Cell>(row.begin(), row.end()));
  table->end();
}

}  // namespace mimsy::client
