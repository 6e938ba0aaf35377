// A statement that a client asks of the server, and the reports that it may have.
#pragma once

#include <array>
#include <map>

#include "mimsy/chart/chart.h"
#include "mimsy/session/session.h"

namespace mimsy::client {

// What a table for people shows that is not in its rows.
struct TableStyle {
  // For each of the last columns, what to multiply its numbers by to show them as percentages, or 0
  // to show them as they are.
  std::vector<double> percent_factors;
  // By symbol. If there are any, the first column holds symbols, and their names follow it.
  std::map<std::string, std::string, std::less<>> stock_names;
};

// A report is named for the SQL function that gives it: rows, summary, factor, correlations,
// backtest, trades or orders.
struct Question {
  // The server reads the statement, and does not run it.
  Question(Session& session, std::string text, Parameter parameters);

  // The report that the statement asks for.
  std::string_view own_report() const;
  // Its $1 and $2 are the request.
  std::string sql_of(std::string_view report) const;
  TableStyle style_of(Session& session, std::string_view report) const;

  chart::Chart fetch_chart(Session& session) const;
  void run_command(Session& session) const;

  std::array<Parameter, 2> request;  // the text and its parameters
  // The rest are as mimsy.describe() gives them.
  std::string kind;
  std::string file;
  bool is_replacing;
  std::string columns;
  std::string reading;
  std::string units;
  bool has_symbols;
  std::string benchmark;
  std::string benchmark_currency;
};

// Whether a backtest's statistic is a fraction.
bool is_rate(std::string_view statistic);

}  // namespace mimsy::client
