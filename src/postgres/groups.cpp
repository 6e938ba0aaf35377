// Groups of stocks, and the functions that read them.
#include "mimsy/postgres/groups.h"

#include "mimsy/language/sql_text.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/database.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/workers/share.h"
#include "mimsy/series/points.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::sql_string;

// `changes` has how many stays begin on each day, less how many have ended.
Series membership_of(const std::map<Day, int>& changes) {
  std::vector<Point> points;
  int stays = 0;
  for (const auto& [day, change] : changes) {
    stays += change;
    if (day <= kLastDay) points.push_back({day, stays > 0 ? 1.0 : 0.0});
  }
  return series_of(std::move(points));
}

// The entry of the stock that the first argument names, if it has one.
template <class Entry>
const Entry* entry_of_stock(const std::map<std::string, Entry, std::less<>>& entries,
                            const Database& database, FunctionCallInfo fcinfo) {
  const std::string_view symbol = text_view(PG_GETARG_DATUM(0));
  auto found = entries.find(symbol);
  if (found == entries.end()) found = entries.find(language::require_symbol(database, symbol));
  return found == entries.end() ? nullptr : &found->second;
}

Generator list_members(FunctionCallInfo fcinfo) {
  std::vector<std::string> symbols;
  const std::shared_ptr<const Database> database = Database::current();
  for (const auto& [symbol, stays] : database->groups().group(text_view(PG_GETARG_DATUM(0)))) {
    symbols.push_back(symbol);
  }
  return stocks_in_turn(std::move(symbols));
}

}  // namespace

const Group& Groups::group(std::string_view name) const {
  if (const auto known = groups_.find(name); known != groups_.end()) return known->second;
  std::map<std::string, std::map<Day, int>> changes;
  bool exists = false;
  // A list of members takes the name from a value of the master.
  for (const char* origin : {"IS NULL", "IS NOT NULL"}) {
    if (exists) break;
    for_each_row(
        fmt::format("SELECT symbol, start_date, end_date FROM mimsy.groups"
                    " WHERE master_column {} AND pg_catalog.lower(name COLLATE"
                    " pg_catalog.\"C\") OPERATOR(pg_catalog.=) {}",
                    origin, sql_string(lower(name))),
        [&](const Datum* values, const bool* nulls) {
          exists = true;
          const auto symbol = catalog_.find_symbol(text_view(values[0]));
          if (!symbol) return;
          ++changes[*symbol][nulls[1] ? kFirstDay : std::max(clamped_day(values[1]), kFirstDay)];
          if (!nulls[2]) --changes[*symbol][std::max(clamped_day(values[2]), kFirstDay)];
        });
  }
  if (!exists) {
    throw Error(sqlstate::kUnknownObject, "unknown group \"{}\"", abbreviate(name))
        .with_hint(catalog_.find_object(ObjectKind::kPortfolio, name)
                       ? fmt::format("Did you mean \"in portfolio {}\"?", name)
                   : catalog_.find_symbol(name)
                       ? "Put a list of symbols in parentheses."
                       : did_you_mean(name, texts_of("SELECT DISTINCT name FROM mimsy.groups")));
  }
  if (changes.empty()) {
    catalog_.explain_absence(false);
    throw Error(sqlstate::kUnknownObject, "no member of group \"{}\" has prices", abbreviate(name));
  }
  Group group;
  for (const auto& [symbol, own] : changes) group.emplace(symbol, membership_of(own));
  return groups_.emplace(name, std::move(group)).first->second;
}

const Labels& Groups::labels_in(std::string_view column) const {
  if (const auto known = labels_.find(column); known != labels_.end()) return known->second;
  Labels labels;
  for_each_row(
      fmt::format("SELECT symbol, details OPERATOR(pg_catalog.->>) CAST({} AS pg_catalog.text)"
                  " FROM mimsy.master",
                  sql_string(language::require_label(catalog_, column))),
      [&](const Datum* values, const bool* nulls) {
        const std::string_view listed = text_view(values[0]);
        const auto symbol = nulls[1] ? std::nullopt : catalog_.find_symbol(listed);
        // A symbol's own row comes before one for an alias.
        if (symbol && (*symbol == listed || !labels.contains(*symbol))) {
          labels[*symbol] = text_view(values[1]);
        }
      });
  return labels_.emplace(column, std::move(labels)).first->second;
}

const std::vector<std::string>& Groups::columns() const {
  if (!columns_) {
    columns_ = sorted_unique(
        texts_of("SELECT DISTINCT pg_catalog.jsonb_object_keys(details) FROM mimsy.master"));
  }
  return *columns_;
}

}  // namespace mimsy::postgres

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(members) { return return_each(fcinfo, list_members); }

MIMSY_FUNCTION(membership) {
  const std::shared_ptr<const Database> database = Database::current();
  const Series* stays =
      entry_of_stock(database->groups().group(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  return series_datum(make_value(stays == nullptr ? Series() : *stays));
}

MIMSY_FUNCTION(label) {
  const std::shared_ptr<const Database> database = Database::current();
  const std::string* label = entry_of_stock(
      database->groups().labels_in(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  if (label == nullptr) PG_RETURN_NULL();
  return text_datum(*label);
}
