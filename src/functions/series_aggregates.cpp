// The aggregates that make series: mimsy.series_agg() from rows, mimsy.panel_agg() for each symbol,
// and mimsy.section_agg() across stocks. With them are the functions that take one series from
// many.
#include "mimsy/executor/statement.h"
#include "mimsy/packing/flat_series.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/pg/spill.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

template <class State>
State* state_of(FunctionCallInfo fcinfo) {
  return PG_ARGISNULL(0) ? make_in<State>(aggregate_context(fcinfo))
                         : reinterpret_cast<State*>(PG_GETARG_POINTER(0));
}

// From the last two arguments.
void add_point(FunctionCallInfo fcinfo, std::vector<Point>& points) {
  const int date = PG_NARGS() - 2;
  if (PG_ARGISNULL(date) || PG_ARGISNULL(date + 1)) return;
  points.push_back({checked_day(PG_GETARG_DATUM(date)), PG_GETARG_FLOAT8(date + 1)});
}

std::unique_ptr<CrossSectionState> start_cross_section(const std::string& name, int count) {
  if (const CrossSectionMethod* method = find_cross_section_method(name))
    return method->start(count, {make_spill});
  throw Error(sqlstate::kBadArgument, "there is no cross-section \"{}\"", abbreviate(name));
}

Generator list_keys(FunctionCallInfo fcinfo) {
  return each_text(find_cross_section(fcinfo, PG_GETARG_INT64(0)).keys());
}

}  // namespace

MIMSY_FUNCTION(series_agg_add) {
  auto* points = state_of<std::vector<Point>>(fcinfo);
  add_point(fcinfo, *points);
  return PointerGetDatum(points);
}

MIMSY_FUNCTION(series_agg_finish) {
  return series_datum(make_value(series_of(*state_of<std::vector<Point>>(fcinfo))));
}

MIMSY_FUNCTION(panel_agg_add) {
  auto* panel = state_of<packing::PanelPoints>(fcinfo);
  if (const std::optional<std::string> symbol = text_argument(fcinfo, 1)) {
    add_point(fcinfo, (*panel)[*symbol]);
  }
  return PointerGetDatum(panel);
}

MIMSY_FUNCTION(panel_agg_finish) {
  return bytes_datum(packing::pack_panel(*state_of<packing::PanelPoints>(fcinfo)));
}

MIMSY_FUNCTION(pick) {
  return series_datum(make_value(
      packing::series_in_panel(bytes_view(PG_GETARG_DATUM(0)), text_view(PG_GETARG_DATUM(1)))));
}

MIMSY_FUNCTION(section_agg_add) {
  enum Place { kMethod = 1, kCount, kKey, kSeries, kFirst, kLast };
  auto& state = *state_of<std::unique_ptr<CrossSectionState>>(fcinfo);
  if (state == nullptr) {
    state = start_cross_section(text_argument(fcinfo, kMethod).value_or(""),
                                PG_ARGISNULL(kCount) ? 0 : PG_GETARG_INT32(kCount));
  }
  if (!PG_ARGISNULL(kKey) && !PG_ARGISNULL(kSeries) && !PG_ARGISNULL(kFirst) &&
      !PG_ARGISNULL(kLast)) {
    const DayRange range =
        overlap({clamped_day(PG_GETARG_DATUM(kFirst)), clamped_day(PG_GETARG_DATUM(kLast))}, {});
    state->add(text_view(PG_GETARG_DATUM(kKey)),
               between(value_of(PG_GETARG_DATUM(kSeries)), range)->series());
  }
  return PointerGetDatum(&state);
}

MIMSY_FUNCTION(section_agg_finish) {
  const auto& state = *state_of<std::unique_ptr<CrossSectionState>>(fcinfo);
  SeriesByKey series = state != nullptr ? state->finish(run_in_turn) : SeriesByKey(0, make_spill);
  series.settle();
  return Int64GetDatum(keep_cross_section(fcinfo, std::move(series)));
}

// A stock that has no key, such as one with no sector, has no values.
MIMSY_FUNCTION(pick_from_section) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const SeriesByKey& section = find_cross_section(fcinfo, PG_GETARG_INT64(0));
  return series_datum(
      make_value(PG_ARGISNULL(1) ? Series() : section.find(text_view(PG_GETARG_DATUM(1)))));
}

MIMSY_FUNCTION(keys) { return return_each(fcinfo, list_keys); }

}  // namespace mimsy::postgres
