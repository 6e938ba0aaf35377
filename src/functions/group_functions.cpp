// The functions that read groups and the master.
#include "mimsy/executor/database_of_call.h"
#include "mimsy/executor/share.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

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
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  for (const auto& [symbol, stays] : database->groups().group(text_view(PG_GETARG_DATUM(0)))) {
    symbols.push_back(symbol);
  }
  return stocks_in_turn(std::move(symbols));
}

}  // namespace
}  // namespace mimsy::postgres

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(members) { return return_each(fcinfo, list_members); }

MIMSY_FUNCTION(membership) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const Series* stays =
      entry_of_stock(database->groups().group(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  return series_datum(make_value(stays == nullptr ? Series() : *stays));
}

MIMSY_FUNCTION(label) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  const std::string* label = entry_of_stock(
      database->groups().labels_in(text_view(PG_GETARG_DATUM(1))), *database, fcinfo);
  if (label == nullptr) PG_RETURN_NULL();
  return text_datum(*label);
}
