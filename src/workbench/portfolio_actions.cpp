// The actions that list portfolios, change one, and show its ledger.
#include "mimsy/workbench/sidebar_actions.h"

namespace mimsy::workbench {
namespace {

// A row for each holding, or one with no holding. It is one statement, so that a version is that of
// the holdings beside it.
void send_portfolios(const Call& call) {
  send_all_rows(call.session,
                {"SELECT name, currency, lines, version, symbol, shares, price, date"
                 " FROM mimsy.list_portfolios() LEFT JOIN mimsy.holdings ON portfolio = name"
                 " ORDER BY pg_catalog.lower(name), symbol, date"},
                call.reply);
}

void run_command(const Call& call) {
  const Sql sql = with_query(call, "SELECT FROM " + call.session.mimsy_function() + "($1, $2)");
  call.session.fetch(sql.text, sql.parameters);
}

// Gives the portfolio `name` any `newName`, and then runs any command `query`. It does neither
// unless the portfolio is still of the `version` that the page has read.
void change_portfolio(const Call& call) {
  client::Session& session = call.session;
  session.fetch("BEGIN");
  try {
    session.fetch("SELECT mimsy.require_portfolio_version($1, coalesce($2, ''))",
                  parameters(call, {"name", "version"}));
    session.fetch("SELECT mimsy.rename_portfolio($1, $2)", parameters(call, {"name", "newName"}));
    if (call.arguments.contains("query")) run_command(call);
  } catch (...) {
    session.fetch("ROLLBACK");
    throw;
  }
  session.fetch("COMMIT");
}

void send_of_portfolio(const Call& call, const char* sql) {
  send_all_rows(call.session, {sql, parameters(call, {"name"})}, call.reply);
}

void send_totals(const Call& call) {
  send_of_portfolio(call, R"(
      SELECT property, value, date
      FROM pg_catalog.unnest('{value, cash, position, realised, unrealised, income, fees}'::text[]) AS property,
      LATERAL (SELECT * FROM mimsy.unnest(mimsy.portfolio_series($1, property)) ORDER BY date DESC LIMIT 1) AS latest)");
}

// Each stock's entries are its own, so one that has been sold, or has no prices, has a row too.
void send_positions(const Call& call) {
  send_of_portfolio(call, R"(
      SELECT symbol, figures[1] AS shares, figures[2] AS value, figures[3] AS "cost basis",
             figures[4] AS unrealised, figures[5] AS realised
      FROM (SELECT symbol FROM mimsy.ledger WHERE portfolio = $1 AND symbol IS NOT NULL
            UNION SELECT symbol FROM mimsy.holdings WHERE portfolio = $1) AS stocks,
      LATERAL (SELECT ARRAY(
        SELECT (SELECT value FROM mimsy.unnest(mimsy.portfolio_series($1, property, symbol)) ORDER BY date DESC LIMIT 1)
        FROM pg_catalog.unnest('{shares, value, cost_basis, unrealised, realised}'::text[]) AS property) AS figures OFFSET 0) AS latest
      ORDER BY figures[1] = 0, symbol)");
}

void send_entries(const Call& call) {
  send_of_portfolio(call, R"(
      SELECT date, action, symbol, shares, price, nullif(fee, 0) AS fee, nullif(amount, 0) AS amount, currency
      FROM mimsy.ledger WHERE portfolio = $1 ORDER BY line DESC LIMIT 10000)");
}

}  // namespace

Actions portfolio_actions() {
  return {{"portfolios", send_portfolios},         {"portfolio.create", run_command},
          {"portfolio.change", change_portfolio},  {"portfolio.totals", send_totals},
          {"portfolio.positions", send_positions}, {"portfolio.entries", send_entries}};
}

}  // namespace mimsy::workbench
