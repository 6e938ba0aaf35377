// The actions that run a statement and give its answer.
#include "mimsy/workbench/actions.h"

#include <fmt/format.h>

#include "mimsy/workbench/rows.h"

namespace mimsy::workbench {
namespace {

struct Statement {
  std::string kind;
  std::string file;
  std::string columns;
  std::string reading;
  std::string units;
  bool has_symbols;
};

Statement describe(const Call& call) {
  const Sql sql = with_query(call,
                             "SELECT kind, file, columns, reading, units, has_symbols"
                             " FROM mimsy.describe(coalesce($1, ''), $2)");
  const std::vector<std::string> row = call.session.fetch(sql.text, sql.parameters).at(0);
  return {row[0], row[1], row[2], row[3], row[4], row[5] == "t"};
}

Sql rows_of(const Statement& statement, const Call& call) {
  return with_query(call, "SELECT * FROM mimsy.rows($1, $2) AS t(" + statement.columns + ")");
}

void run(const Call& call) {
  const Statement statement = describe(call);
  call.reply.send({{"statement",
                    {{"kind", statement.kind},
                     {"file", statement.file},
                     {"reading", statement.reading},
                     {"units", statement.units},
                     {"hasSymbols", statement.has_symbols}}}});
  if (statement.kind != "command")
    return send_first_rows(call.session, rows_of(statement, call), call.reply);
  const Sql command = with_query(call, "SELECT FROM " + call.session.mimsy_function() + "($1, $2)");
  call.session.fetch(command.text, command.parameters);
}

void rows_as_csv(const Call& call) {
  send_csv(call.session, rows_of(describe(call), call), call.reply);
}

// The rows of the function mimsy.NAME(), where the action is NAME or NAME.csv.
template <const std::string_view& name, auto send>
void report(const Call& call) {
  send(call.session,
       with_query(call, fmt::format("SELECT * FROM mimsy.{}(coalesce($1, ''), $2)", name)),
       call.reply);
}

constexpr std::string_view kSummary = "summary";
constexpr std::string_view kFactor = "factor";
constexpr std::string_view kCorrelations = "correlations";
constexpr std::string_view kBacktest = "backtest";
constexpr std::string_view kTrades = "trades";
constexpr std::string_view kOrders = "orders";

}  // namespace

Actions answer_actions() {
  return {{"run", run},
          {"rows.csv", rows_as_csv},
          {kSummary, report<kSummary, send_first_rows>},
          {"summary.csv", report<kSummary, send_csv>},
          {kFactor, report<kFactor, send_first_rows>},
          {"factor.csv", report<kFactor, send_csv>},
          {kCorrelations, report<kCorrelations, send_first_rows>},
          {"correlations.csv", report<kCorrelations, send_csv>},
          {kBacktest, report<kBacktest, send_first_rows>},
          {"backtest.csv", report<kBacktest, send_csv>},
          {kTrades, report<kTrades, send_first_rows>},
          {"trades.csv", report<kTrades, send_csv>},
          {kOrders, report<kOrders, send_first_rows>},
          {"orders.csv", report<kOrders, send_csv>}};
}

}  // namespace mimsy::workbench
