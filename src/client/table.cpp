// Rows as an aligned table.
#include "mimsy/client/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/client/cells.h"
#include "mimsy/client/output.h"

namespace mimsy::client {
namespace {

constexpr size_t kRowsMeasured = 1000;

class TableSink final : public RowSink {
 public:
  TableSink(Write write, bool counts_rows, TableStyle style)
      : write_(std::move(write)), counts_rows_(counts_rows), style_(std::move(style)) {}

  void begin(std::span<const Column> columns) override {
    columns_.clear();
    for (const Column& column : styler_.emplace(columns, style_).columns())
      columns_.push_back({column, printable(column.name)});
    rows_ = 0;
  }

  void add(std::span<const Cell> row) override {
    held_.push_back(styler_->cells_of(row));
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
  };

  void choose_formats() {
    styler_->choose_formats(held_);
    if (rows_ < kRowsMeasured) return;
    // Any stock may yet come.
    for (const auto& [symbol, name] : style_.stock_names)
      columns_[1].whole = std::max(columns_[1].whole, width_of(shown_name(name)));
  }

  void format_held_rows() {
    for (std::vector<std::string>& cells : held_) {
      styler_->format(cells);
      for (size_t i = 0; i < cells.size(); ++i) {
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
  std::optional<CellStyler> styler_;
  std::vector<Shape> columns_;
  std::vector<std::vector<std::string>> held_;
  size_t rows_ = 0;
  std::string line_;
};

}  // namespace

std::unique_ptr<RowSink> make_table_sink(Write write, bool counts_rows, TableStyle style) {
  return std::make_unique<TableSink>(std::move(write), counts_rows, std::move(style));
}

void write_table(const Write& write, const Exhibit& exhibit) {
  if (!exhibit.caption.empty()) write(printable(exhibit.caption) + ":\n");
  if (exhibit.rows.empty()) return write("(0 rows)\n");
  const std::unique_ptr<RowSink> table = make_table_sink(write, false, {});
  table->begin(exhibit.columns);
  for (const std::vector<std::string>& row : exhibit.rows)
    table->add(std::vector<Cell>(row.begin(), row.end()));
  table->end();
}

}  // namespace mimsy::client
