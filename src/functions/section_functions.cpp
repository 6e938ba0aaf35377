// mimsy.section_agg(), and the functions that read its result.
#include "mimsy/executor/share.h"
#include "mimsy/pg/datums.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

enum Argument { kState, kMethod, kCount, kKey, kSeries, kFirst, kLast };

using State = std::unique_ptr<Section>;

State start_section(FunctionCallInfo fcinfo) {
  const SectionMethod& method = section_method_named(text_argument(fcinfo, kMethod).value_or(""));
  State section = make_section(method, PG_ARGISNULL(kCount) ? 0 : PG_GETARG_INT32(kCount));
  if (Share* share = Share::current()) share->add_up_in(method.merges ? section.get() : nullptr);
  return section;
}

Generator list_keys(FunctionCallInfo fcinfo) {
  const std::vector<std::string_view> keys = NamedSection::named(PG_GETARG_INT64(0)).keys();
  return stocks_in_turn({keys.begin(), keys.end()});
}

}  // namespace

MIMSY_FUNCTION(section_agg_add) {
  State* state = PG_ARGISNULL(kState)
                     ? make_in<State>(aggregate_context(fcinfo), start_section(fcinfo))
                     : reinterpret_cast<State*>(PG_GETARG_POINTER(kState));
  if (!PG_ARGISNULL(kKey) && !PG_ARGISNULL(kSeries) && !PG_ARGISNULL(kFirst) &&
      !PG_ARGISNULL(kLast)) {
    const DayRange range{std::max(clamped_day(PG_GETARG_DATUM(kFirst)), kFirstDay),
                         std::min(clamped_day(PG_GETARG_DATUM(kLast)), kLastDay)};
    (*state)->add(text_view(PG_GETARG_DATUM(kKey)),
                  between(value_of(PG_GETARG_DATUM(kSeries)), range)->series());
  }
  return PointerGetDatum(state);
}

MIMSY_FUNCTION(section_agg_finish) {
  Section* section =
      PG_ARGISNULL(kState) ? nullptr : reinterpret_cast<State*>(PG_GETARG_POINTER(kState))->get();
  SectionResult series =
      Share::current() != nullptr ? Share::current()->end_section(section) : result_of(section);
  return Int64GetDatum(make_in<NamedSection>(fcinfo->flinfo->fn_mcxt, std::move(series))->handle());
}

// A stock that has no key, such as one with no sector, has no values.
MIMSY_FUNCTION(pick_from_section) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const SeriesByKey& section = NamedSection::named(PG_GETARG_INT64(0));
  return series_datum(
      make_value(PG_ARGISNULL(1) ? Series() : section.find(text_view(PG_GETARG_DATUM(1)))));
}

MIMSY_FUNCTION(keys) { return return_each(fcinfo, list_keys); }
