// A statement that a client asks of the server.
#include "mimsy/session/question.h"

#include <fmt/format.h>

#include "mimsy/backtest/reports.h"
#include "mimsy/chart/message.h"
#include "mimsy/text.h"

namespace mimsy::client {
namespace {

std::vector<double> percent_factors_of_rows(std::string_view units) {
  std::vector<double> factors;
  for (size_t start = 0; start <= units.size();) {
    const std::string_view unit = units.substr(start, units.find(',', start) - start);
    factors.push_back(unit == "fraction" ? 100 : unit == "percentage" ? 1 : 0);
    start += unit.size() + 1;
  }
  return factors;
}

// All the attributes share a summary's columns, so their unit counts only if they all have it.
std::vector<double> percent_factors_of_summary(std::string_view units) {
  const std::vector<double> factors = sorted_unique(percent_factors_of_rows(units));
  const double shared = factors.size() == 1 ? factors.front() : 0;
  // The mean, median, stdev, min, max, pct_positive, t and baseline.
  return {shared, shared, shared, shared, shared, 1, 0, shared};
}

std::vector<std::string> fetch_description(Session& session, std::span<const Parameter> request) {
  try {
    return session.fetch("SELECT * FROM mimsy.describe($1, $2)", request).at(0);
  } catch (const ServerError& error) {
    // If the schema is missing, this says what to do about it.
    if (error.state == "3F000") session.mimsy_function();
    throw;
  }
}

}  // namespace

Question::Question(Session& session, std::string text, Parameter parameters)
    : request{std::move(text), std::move(parameters)} {
  const std::vector<std::string> row = fetch_description(session, request);
  kind = row.at(0);
  file = row.at(1);
  is_replacing = row.at(2) == "t";
  columns = row.at(3);
  reading = row.at(4);
  units = row.at(5);
  has_symbols = row.at(6) == "t";
  benchmark = row.at(7);
  benchmark_currency = row.at(8);
}

std::string_view Question::own_report() const {
  if (kind == "summarize") return "summary";
  if (kind == "analyze") return "factor";
  if (kind == "correlate") return "correlations";
  return kind == "backtest" ? "backtest" : "rows";
}

std::string Question::sql_of(std::string_view report) const {
  if (report == "rows") return fmt::format("SELECT * FROM mimsy.rows($1, $2) AS t({})", columns);
  if (!is_in_list(report, "summary factor correlations backtest trades orders"))
    throw std::invalid_argument("there is no such report");
  return fmt::format("SELECT * FROM mimsy.{}($1, $2)", report);
}

// The names are read apart from the rows, since a join could reorder those or hold them back. The
// master has only what this role may read, and the first dataset's names come first.
TableStyle Question::style_of(Session& session, std::string_view report) const {
  TableStyle style;
  if (report == "summary") style.percent_factors = percent_factors_of_summary(units);
  if (report == "backtest") {
    for (const backtest::Column& column : columns_of(backtest::Report::kStatistics))
      style.percent_factors.push_back(is_rate(column.name) ? 100 : 0);
  }
  if (report != "rows") return style;
  style.percent_factors = percent_factors_of_rows(units);
  if (!has_symbols) return style;
  for (std::vector<std::string>& row : session.fetch(
           "SELECT symbol, details OPERATOR(pg_catalog.->>) 'name' FROM mimsy.list_master()")) {
    if (!row[1].empty()) style.stock_names.try_emplace(std::move(row[0]), std::move(row[1]));
  }
  return style;
}

chart::Chart Question::fetch_chart(Session& session) const {
  const auto rows = session.fetch("SELECT mimsy.chart($1, $2)", request);
  size_t size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes{
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(rows.at(0).at(0).c_str()), &size),
      PQfreemem};
  if (!bytes) throw std::bad_alloc();
  return chart::read_chart(std::as_bytes(std::span(bytes.get(), size)));
}

void Question::run_command(Session& session) const {
  session.fetch(fmt::format("SELECT FROM {}($1, $2)", session.mimsy_function()), request);
}

bool is_rate(std::string_view statistic) {
  return is_in_list(statistic,
                    "total_return cagr volatility max_drawdown exposure win_rate benchmark_cagr "
                    "alpha deflated_sharpe");
}

}  // namespace mimsy::client
