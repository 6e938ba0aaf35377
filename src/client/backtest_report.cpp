// A backtest's results for people.
#include "mimsy/client/backtest_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/backtest/reports.h"
#include "mimsy/chart/collector.h"
#include "mimsy/language/sql_text.h"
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
  const bool is_rate = is_in_list(name,
                                  "total_return cagr volatility max_drawdown exposure win_rate "
                                  "benchmark_cagr alpha deflated_sharpe");
  return is_rate ? fmt::format("{:.2f}%", 100 * value) : fmt::format("{:.2f}", value);
}

}  // namespace

BacktestReport::BacktestReport(Session& session, std::span<const Parameter> request,
                               std::string benchmark)
    : session_(session),
      request_(request),
      benchmark_(std::move(benchmark)),
      rows_(session.fetch("SELECT * FROM mimsy.backtest($1, $2)", request)) {}

void BacktestReport::write_rows(const Write& write) const {
  if (rows_.size() == 1 && cell_in(rows_[0], "symbol").empty()) return;
  std::vector<Column> columns;
  // A column that says nothing of any row is left out.
  for (const char* name : {"symbol", "parameters", "sample", "first_date", "last_date"}) {
    const auto differs = [&](const Row& row) {
      return cell_in(row, name) != cell_in(rows_[0], name);
    };
    if (std::ranges::any_of(rows_, differs)) columns.push_back({name, Column::Type::kText});
  }
  for (const char* name :
       {"cagr", "sharpe", "max_drawdown", "trades", "win_rate", "deflated_sharpe"}) {
    if (std::ranges::any_of(rows_, [&](const Row& row) { return !cell_in(row, name).empty(); }))
      columns.push_back({name, Column::Type::kDecimal});
  }
  std::vector<Cells> shown;
  for (const Row& row : rows_) {
    Cells& cells = shown.emplace_back();
    for (const Column& column : columns) {
      cells.push_back(column.is_number() ? shown_statistic(row, column.name)
                                         : cell_in(row, column.name));
    }
  }
  if (rows_.empty()) return write("(0 rows)\n");
  write_table(write, columns, shown);
}

// The first row out of sample, or with no samples, the first with the best Sharpe ratio.
const BacktestReport::Row& BacktestReport::chosen() const {
  return *std::ranges::max_element(rows_, {}, [](const Row& row) {
    const double sharpe = number_in(row, "sharpe");
    return cell_in(row, "sample") == "out" ? HUGE_VAL : std::isnan(sharpe) ? -HUGE_VAL : sharpe;
  });
}

std::optional<std::string> BacktestReport::benchmark_query() const {
  const Row& row = chosen();
  if (cell_in(row, "benchmark_cagr").empty() || number_in(row, "final_equity") <= 0) return {};
  const double start = number_in(row, "final_equity") / (1 + number_in(row, "total_return"));
  return fmt::format(
      "backtest hold 100% {0}, rebalanced daily, at the close, against {0}, starting with {1:.2f}, "
      "from {2} to {3}",
      language::mimsy_string(benchmark_), start, cell_in(row, "first_date"),
      cell_in(row, "last_date"));
}

void BacktestReport::write_statistics(const Write& write) {
  std::vector<Column> columns{{"", Column::Type::kText}, {"strategy", Column::Type::kDecimal}};
  std::vector<Row> of_benchmark;
  if (const std::optional<std::string> query = benchmark_query()) {
    of_benchmark =
        session_.fetch("SELECT * FROM mimsy.backtest($1)", std::array<Parameter, 1>{query});
    columns.push_back({benchmark_, Column::Type::kDecimal});
  }
  const Row& own = chosen();
  std::vector<Cells> shown;
  for (const auto& [name, type] : columns_of(backtest::Report::kStatistics)) {
    using enum backtest::Column::Type;
    if ((type != kNumber && type != kCount) || name == "benchmark_cagr" ||
        cell_in(own, name).empty())
      continue;
    Cells& cells = shown.emplace_back(Cells{std::string(name), shown_statistic(own, name)});
    const bool is_shared =
        is_in_list(name, "final_equity total_return cagr volatility sharpe sortino max_drawdown");
    for (const Row& row : of_benchmark)
      cells.push_back(is_shared ? shown_statistic(row, name) : "");
  }
  const std::string& parameters = cell_in(own, "parameters");
  write(fmt::format("{}From {} to {}{}{}:\n", rows_.size() > 1 ? "\n" : "",
                    cell_in(own, "first_date"), cell_in(own, "last_date"),
                    cell_in(own, "sample") == "out" ? ", out of sample" : "",
                    parameters == "{}" ? "" : ", with " + parameters));
  write_table(write, columns, shown);
}

chart::Chart BacktestReport::graph() {
  // With its parameters given, a sweep is one run. A walk forward has several sets, in arrays.
  const std::string& parameters = cell_in(chosen(), "parameters");
  const std::array<Parameter, 3> request{
      request_[0], request_[1], parameters.find('[') == std::string::npos ? parameters : "{}"};
  const std::string rows_of =
      "SELECT date, equity, drawdown FROM mimsy.rows({}) AS t(date date, equity float8, cash "
      "float8, exposure float8, drawdown float8)";
  // As two stocks of one attribute, the equities share a scale.
  chart::Collector collector;
  const auto add = [&](const Row& row, std::string_view whose, std::string_view name,
                       double value) {
    collector.add({parse_iso_day(row[0]).value(), whose, name, value, 0});
  };
  for (const Row& row : session_.fetch(
           fmt::format(fmt::runtime(rows_of),
                       "$1, coalesce($2::jsonb, '{}') OPERATOR(pg_catalog.||) $3::jsonb"),
           request)) {
    add(row, "strategy", "equity", parse_double(row[1]).value());
    add(row, "", "drawdown, %", -100 * parse_double(row[2]).value());
  }
  if (const std::optional<std::string> query = benchmark_query()) {
    for (const Row& row :
         session_.fetch(fmt::format(fmt::runtime(rows_of), "$1"), std::array<Parameter, 1>{query}))
      add(row, benchmark_, "equity", parse_double(row[1]).value());
  }
  return collector.finish();
}

}  // namespace mimsy::client
