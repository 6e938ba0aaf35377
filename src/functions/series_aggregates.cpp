// Making series from rows: one with mimsy.series_agg(), or one per symbol with mimsy.panel_agg().
#include "mimsy/packing/panel.h"
#include "mimsy/pg/datums.h"

using namespace mimsy;
using namespace mimsy::postgres;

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
  const packing::Bytes panel = packing::pack_panel(*state_of<packing::PanelPoints>(fcinfo));
  return text_datum(packing::ByteReader(panel).text(panel.size()));
}

MIMSY_FUNCTION(pick) {
  const std::string_view panel = text_view(PG_GETARG_DATUM(0));
  return series_datum(make_value(
      packing::series_in_panel(std::as_bytes(std::span(panel)), text_view(PG_GETARG_DATUM(1)))));
}
