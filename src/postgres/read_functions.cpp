// mimsy.series(symbol, property) and mimsy.stocks(): what generated SQL reads through.
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/set_returning.h"
#include "mimsy/postgres/sources.h"

namespace mimsy::postgres {
namespace {

ValuePtr read_value(std::string_view symbol, std::string_view property, fastarray::Focus focus);

// The rest must come from the same state of the database as the excerpt did.
ValuePtr read_rest(const SnapshotMark& mark, const std::string& symbol,
                   const std::string& property) {
  if (mark != current_snapshot_mark()) {
    throw Error(sqlstate::kWrongState, "a series read with a margin has outlived its query");
  }
  return read_value(symbol, property, {});
}

ValuePtr read_value(std::string_view symbol, std::string_view property, fastarray::Focus focus) {
  check_for_interrupts();
  const std::shared_ptr<const Sources> sources = Sources::current();
  std::optional<fastarray::ColumnExcerpt> found = sources->read(symbol, property, focus);
  if (!found) {
    const std::string stored_property = language::require_property(*sources, property);
    found = sources->read(language::require_symbol(*sources, symbol), stored_property, focus);
  }
  if (!found) return make_value(Series());
  ValuePtr value = make_value(std::move(found->series));
  if (found->cuts.any()) {
    value->mark_excerpt(found->cuts, std::bind_front(read_rest, current_snapshot_mark(),
                                                     std::string(symbol), std::string(property)));
  }
  return value;
}

Datums list_stocks(FunctionCallInfo /*fcinfo*/) {
  Datums symbols;
  for (const std::string& symbol : Sources::current()->symbols()) {
    symbols.push_back({text_datum(symbol), false});
  }
  return symbols;
}

}  // namespace
}  // namespace mimsy::postgres

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(read) {
  fastarray::Focus focus;
  if (PG_NARGS() > 2) {
    focus = {{clamped_day(PG_GETARG_DATUM(2)), clamped_day(PG_GETARG_DATUM(3))},
             static_cast<size_t>(std::max(PG_GETARG_INT32(4), 0))};
  }
  return series_datum(
      read_value(text_view(PG_GETARG_DATUM(0)), text_view(PG_GETARG_DATUM(1)), focus));
}

MIMSY_FUNCTION(stocks) { return return_each(fcinfo, list_stocks); }
