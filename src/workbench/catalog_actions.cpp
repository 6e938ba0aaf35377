// The actions that list what the database holds, and drop what has been saved in it.
#include <fmt/format.h>

#include "mimsy/workbench/sidebar_actions.h"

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

void symbols_without_prices(const Call& call) {
  list(call, "SELECT mimsy.symbols_without_prices()");
}

void groups(const Call& call) {
  list(call,
       "SELECT name, master_column, pg_catalog.count(DISTINCT symbol) FROM mimsy.groups"
       " GROUP BY 1, 2 ORDER BY master_column NULLS FIRST, name");
}

// The definitions that come with Mimsy are in no dataset.
void objects(const Call& call) {
  list(call,
       "SELECT kind, name, body FROM mimsy.list_objects()"
       " WHERE kind <> 'portfolio' AND dataset IS NOT NULL ORDER BY pg_catalog.lower(name), kind");
}

void saved_rows(const Call& call) {
  const auto found = call.session.fetch("SELECT relation FROM mimsy.saved WHERE name = $1",
                                        parameters(call, {"name"}));
  if (found.empty()) throw std::invalid_argument("There is no longer such a saved result.");
  // A regclass is written as SQL would name it, with any quotes.
  send_all_rows(call.session, {fmt::format("SELECT * FROM {} LIMIT 1000", found[0][0])},
                call.reply);
}

// The command takes the first kind that has the name, which must be the kind that was meant.
void drop_object(const Call& call) {
  const std::string kind = call.arguments.value("kind", "");
  const std::string name = call.arguments.value("name", "");
  const bool is_qualified = kind == "watch" || kind == "portfolio property";
  const auto first = call.session.fetch(
      R"(SELECT kind FROM mimsy.list_objects()
         WHERE pg_catalog.lower(name COLLATE "C") = pg_catalog.lower($1 COLLATE "C")
           AND CASE $2 WHEN 'watch' THEN kind = $2 WHEN 'portfolio property' THEN kind LIKE 'portfolio%' ELSE true END
         ORDER BY pg_catalog.array_position('{saved, watch, definition, aggregate, portfolio}', kind COLLATE "default")
         LIMIT 1)",
      parameters(call, {"name", "kind"}));
  if (!first.empty() && first[0][0] != kind) {
    throw std::invalid_argument(
        fmt::format(R"(The name "{}" is also that of a {}, which must be removed first.)", name,
                    first[0][0] == "saved" ? "saved result" : first[0][0]));
  }
  const std::vector<client::Parameter> command{
      fmt::format("drop {} :name", is_qualified ? kind.substr(0, kind.find(' ')) : ""),
      Json{{"name", name}}.dump()};
  call.session.fetch("SELECT FROM " + call.session.mimsy_function() + "($1, $2)", command);
}

}  // namespace

Actions catalog_actions() {
  Actions all{{"database", database},      {"names", names},
              {"symbols", symbols},        {"symbols.unpriced", symbols_without_prices},
              {"groups", groups},          {"objects", objects},
              {"object.rows", saved_rows}, {"object.drop", drop_object}};
  for (Actions some : {portfolio_actions(), query_actions(), symbol_actions()}) all.merge(some);
  return all;
}

}  // namespace mimsy::workbench
