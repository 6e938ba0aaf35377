// A tear sheet and a correlation matrix for people.
#include "mimsy/client/pivots.h"

#include <fmt/format.h>
#include <cmath>

#include "mimsy/chart/collector.h"
#include "mimsy/client/output.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

bool is_quantile(std::string_view statistic) { return statistic.starts_with('q'); }

std::string shown_score(std::string_view statistic, std::string_view text) {
  const std::optional<double> value = parse_double(text);
  if (!value) return "";
  if (is_quantile(statistic) || is_in_list(statistic, "spread turnover coverage"))
    return fmt::format("{:.3f}%", 100 * *value);
  return fmt::format("{:.3f}", *value);
}

std::string days_in(const std::string& horizon) {
  return horizon + (horizon == "1" ? " day" : " days");
}

// Adds a cell to a table that is filled a column at a time.
class Pivot {
 public:
  void add(const std::string& row, const std::string& column, std::string cell) {
    if (columns_.back().name != column) {
      columns_.push_back({column, Column::Type::kDecimal});
      next_ = 0;
    }
    if (next_ == rows_.size()) rows_.push_back({row});
    rows_[next_++].push_back(std::move(cell));
  }
  void write_to(const Write& write) const { write_table(write, columns_, rows_); }

 private:
  std::vector<Column> columns_{{"", Column::Type::kText}};
  FetchedRows rows_;
  size_t next_ = 0;
};

}  // namespace

void write_sheet(const FetchedRows& rows, const Write& write) {
  for (auto next = rows.begin(); next != rows.end();) {
    const std::string& factor = next->at(0);
    write(fmt::format("{}{}:\n", next == rows.begin() ? "" : "\n", printable(factor)));
    Pivot table;
    for (; next != rows.end() && next->at(0) == factor; ++next)
      table.add(next->at(2), days_in(next->at(1)), shown_score(next->at(2), next->at(3)));
    table.write_to(write);
  }
}

chart::Chart graph_of_sheet(const FetchedRows& rows) {
  std::vector<chart::Score> scores;
  for (const std::vector<std::string>& row : rows) {
    scores.push_back({row[0], static_cast<int>(parse_double(row[1]).value()), row[2],
                      parse_double(row[3]).value_or(NAN)});
  }
  return chart::chart_of_sheet(scores);
}

void write_matrix(const FetchedRows& rows, const Write& write) {
  Pivot table;
  for (const std::vector<std::string>& row : rows) {
    const std::optional<double> value = parse_double(row[3]);
    table.add(row[1], row[0], value ? fmt::format("{:.2f}", *value) : "");
  }
  rows.empty() ? write("(0 rows)\n") : table.write_to(write);
}

}  // namespace mimsy::client
