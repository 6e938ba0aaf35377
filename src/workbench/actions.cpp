// What the page can ask for. Its text reaches the database only as parameters.
#include "mimsy/workbench/actions.h"

#include <fmt/format.h>

#include <map>

#include "mimsy/workbench/rows.h"

namespace mimsy::workbench {
namespace {

// An argument that is absent or empty is NULL.
std::vector<client::Parameter> parameters(const Call& call,
                                          std::initializer_list<const char*> names) {
  std::vector<client::Parameter> values;
  for (const char* name : names) {
    std::string value = call.arguments.value(name, "");
    if (value.find('\0') != std::string::npos) {
      throw std::invalid_argument("this is not UTF-8 text, since it has a zero byte in it");
    }
    values.push_back(value.empty() ? client::Parameter() : std::move(value));
  }
  return values;
}

Sql with_query(const Call& call, std::string text) {
  return {std::move(text), parameters(call, {"query", "params"})};
}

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

// Commands and backtests have none. Translating the query also finds its mistakes, without running
// it.
void sql(const Call& call) {
  send_all_rows(call.session,
                with_query(call,
                           "SELECT mimsy.sql($1, $2) FROM mimsy.describe(coalesce($1, ''), $2) "
                           "WHERE kind NOT IN ('command', 'backtest')"),
                call.reply);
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

void load(const Call& call) {
  const Sql sql{
      "SELECT * FROM mimsy.load(coalesce($1, ''), file => $2, symbol => $3,"
      " target => coalesce($4, 'prices'), feed => $5, group_name => $6, date => $7,"
      " date_order => $8, decimal_mark => $9, adjusted => ($10 = 'adjusted') IS TRUE,"
      " raw => ($10 = 'raw') IS TRUE, skip_bad => $11::boolean IS TRUE,"
      " dry_run => $12::boolean IS TRUE)",
      parameters(call, {"data", "file", "symbol", "target", "feed", "group_name", "date",
                        "date_order", "decimal_mark", "basis", "skip_bad", "dry_run"})};
  send_all_rows(call.session, sql, call.reply);
}

void list(const Call& call, const char* sql) { send_all_rows(call.session, {sql}, call.reply); }

void database(const Call& call) { list(call, "SELECT pg_catalog.current_database()"); }

void names(const Call& call) {
  list(call, "SELECT DISTINCT kind, name FROM mimsy.names ORDER BY kind, name");
}

void symbols(const Call& call) {
  list(call, "SELECT symbol, first_date, last_date, days, name FROM mimsy.symbols");
}

void holdings(const Call& call) {
  list(call,
       "SELECT portfolio, symbol, shares, price, date FROM mimsy.holdings"
       // Saving from the page's editor would replace a ledger or a currency.
       " WHERE portfolio IN (SELECT name FROM mimsy.portfolios p WHERE (p.portfolio).holdings IS "
       "NOT NULL)"
       " ORDER BY portfolio, symbol, date");
}

}  // namespace

Action find_action(std::string_view name) {
  static const std::map<std::string_view, Action> kActions{
      {"sql", sql},
      {"run", run},
      {"load", load},
      {"names", names},
      {"symbols", symbols},
      {"holdings", holdings},
      {"database", database},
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
  const auto found = kActions.find(name);
  return found == kActions.end() ? nullptr : found->second;
}

}  // namespace mimsy::workbench
