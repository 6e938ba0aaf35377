// The actions that list what the database holds.
#include "mimsy/workbench/actions.h"

namespace mimsy::workbench {
namespace {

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

Actions catalog_actions() {
  return {{"names", names}, {"symbols", symbols}, {"holdings", holdings}, {"database", database}};
}

}  // namespace mimsy::workbench
