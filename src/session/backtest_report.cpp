// A backtest's results for people.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/backtest/reports.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/session/exhibits.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

using Cells = std::vector<std::string>;

const std::string& cell_in(const Cells& row, std::string_view name) {
  const auto columns = columns_of(backtest::Report::kStatistics);
  return row.at(std::ranges::find(columns, name, &backtest::Column::name) - columns.begin());
}

double number_in(const Cells& row, std::string_view name) {
  return parse_double(cell_in(row, name)).value_or(NAN);
}

// The statistic, rounded as far as suits it. Two decimals line the points up.
std::string shown_statistic(const Cells& row, std::string_view name) {
  const double value = number_in(row, name);
  if (std::isnan(value) || name == "trades") return cell_in(row, name);
  return is_rate(name) ? fmt::format("{:.2f}%", 100 * value) : fmt::format("{:.2f}", value);
}

// The first row out of sample, or with no samples, the first with the best Sharpe ratio.
const Cells& chosen_of(const FetchedRows& rows) {
  return *std::ranges::max_element(rows, {}, [](const Cells& row) {
    const double sharpe = number_in(row, "sharpe");
    return cell_in(row, "sample") == "out" ? HUGE_VAL : std::isnan(sharpe) ? -HUGE_VAL : sharpe;
  });
}

// The statistics of just holding the benchmark on the row's days, if it has them all.
std::optional<Cells> benchmark_of(const Cells& row, const Question& question, Session& session) {
  if (cell_in(row, "benchmark_cagr").empty() || number_in(row, "final_equity") <= 0) return {};
  const double start = number_in(row, "final_equity") / (1 + number_in(row, "total_return"));
  const std::string& currency = question.benchmark_currency;
  const std::array<Parameter, 1> query{fmt::format(
      "backtest hold 100% {0}, rebalanced daily, at the close, against {0}, starting with {1:.2f}, "
      "from {2} to {3}{4}",
      language::mimsy_string(question.benchmark), start, cell_in(row, "first_date"),
      cell_in(row, "last_date"), currency.empty() ? "" : ", in " + currency)};
  return session.fetch("SELECT * FROM mimsy.backtest($1)", query).at(0);
}

}  // namespace

std::optional<Exhibit> exhibit_of_runs(const FetchedRows& rows) {
  if (rows.size() == 1 && cell_in(rows[0], "symbol").empty()) return {};
  Exhibit table;
  // A column that says nothing of any row is left out.
  for (const char* name : {"symbol", "parameters", "sample", "first_date", "last_date"}) {
    const auto differs = [&](const Cells& row) {
      return cell_in(row, name) != cell_in(rows[0], name);
    };
    if (std::ranges::any_of(rows, differs)) table.columns.push_back({name, Column::Type::kText});
  }
  for (const char* name :
       {"cagr", "sharpe", "max_drawdown", "trades", "win_rate", "deflated_sharpe"}) {
    if (std::ranges::any_of(rows, [&](const Cells& row) { return !cell_in(row, name).empty(); }))
      table.columns.push_back({name, Column::Type::kDecimal});
  }
  for (const Cells& row : rows) {
    Cells& cells = table.rows.emplace_back();
    for (const Column& column : table.columns) {
      cells.push_back(column.is_number() ? shown_statistic(row, column.name)
                                         : cell_in(row, column.name));
    }
  }
  return table;
}

Exhibit exhibit_of_account(const FetchedRows& rows, const Question& question, Session& session) {
  const Cells& own = chosen_of(rows);
  const std::string& parameters = cell_in(own, "parameters");
  Exhibit table{
      fmt::format("From {} to {}{}{}", cell_in(own, "first_date"), cell_in(own, "last_date"),
                  cell_in(own, "sample") == "out" ? ", out of sample" : "",
                  parameters == "{}" ? "" : ", with " + parameters),
      {{"", Column::Type::kText}, {"strategy", Column::Type::kDecimal}}};
  const std::optional<Cells> benchmark = benchmark_of(own, question, session);
  if (benchmark) table.columns.push_back({question.benchmark, Column::Type::kDecimal});
  for (const auto& [name, type] : columns_of(backtest::Report::kStatistics)) {
    using enum backtest::Column::Type;
    if ((type != kNumber && type != kCount) || name == "benchmark_cagr" ||
        cell_in(own, name).empty())
      continue;
    Cells& cells = table.rows.emplace_back(Cells{std::string(name), shown_statistic(own, name)});
    const bool is_shared =
        is_in_list(name, "final_equity total_return cagr volatility sharpe sortino max_drawdown");
    if (benchmark) cells.push_back(is_shared ? shown_statistic(*benchmark, name) : "");
  }
  return table;
}

}  // namespace mimsy::client
