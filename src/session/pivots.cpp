// A tear sheet and a correlation matrix for people.
#include <fmt/format.h>

#include "mimsy/session/exhibits.h"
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

// Fills a table a column at a time.
class Pivot {
 public:
  explicit Pivot(std::string caption) : table{std::move(caption), {{"", Column::Type::kText}}} {}

  void add(const std::string& row, const std::string& column, std::string cell) {
    if (table.columns.back().name != column) {
      table.columns.push_back({column, Column::Type::kDecimal});
      next_ = 0;
    }
    if (next_ == table.rows.size()) table.rows.push_back({row});
    table.rows[next_++].push_back(std::move(cell));
  }

  Exhibit table;

 private:
  size_t next_ = 0;
};

}  // namespace

std::vector<Exhibit> exhibits_of_sheet(const FetchedRows& rows) {
  std::vector<Exhibit> exhibits;
  for (auto next = rows.begin(); next != rows.end();) {
    Pivot pivot(next->at(0));
    for (; next != rows.end() && next->at(0) == pivot.table.caption; ++next)
      pivot.add(next->at(2), days_in(next->at(1)), shown_score(next->at(2), next->at(3)));
    exhibits.push_back(std::move(pivot.table));
  }
  return exhibits;
}

Exhibit exhibit_of_matrix(const FetchedRows& rows) {
  Pivot pivot("");
  for (const std::vector<std::string>& row : rows) {
    const std::optional<double> value = parse_double(row[3]);
    pivot.add(row[1], row[0], value ? fmt::format("{:.2f}", *value) : "");
  }
  return std::move(pivot.table);
}

}  // namespace mimsy::client
