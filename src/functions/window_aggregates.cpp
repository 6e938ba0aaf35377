// The frame functions as SQL aggregates. Each has two transition functions, NAME_grow and
// NAME_slide, which share one C function and differ in whether rows can later be removed.
#include <cmath>

#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/series/frames.h"

namespace mimsy::postgres {
namespace {

using Second = FrameFunction::Second;

struct FrameState {
  std::unique_ptr<FrameAggregate> aggregate;
  Second second;
  int period;
};

FrameState* state_of(FunctionCallInfo fcinfo) {
  return PG_ARGISNULL(0) ? nullptr : reinterpret_cast<FrameState*>(PG_GETARG_POINTER(0));
}

int period_argument(FunctionCallInfo fcinfo) { return PG_ARGISNULL(2) ? 0 : PG_GETARG_INT32(2); }

FrameState* start(FunctionCallInfo fcinfo) {
  FmgrInfo* self = fcinfo->flinfo;
  if (self->fn_extra == nullptr) {
    const InContext context(self->fn_mcxt);
    self->fn_extra = call([&] { return get_func_name(self->fn_oid); });
  }
  const std::string_view name = static_cast<const char*>(self->fn_extra);
  const std::span functions = frame_functions();
  const auto function =
      std::ranges::find(functions, name.substr(0, name.rfind('_')), &FrameFunction::name);
  if (function == functions.end()) {
    throw Error(sqlstate::kUnknownFunction, "Mimsy has no transition function \"{}\"", name);
  }
  const int period = function->second == Second::kPeriod ? period_argument(fcinfo) : 1;
  if (period < 1) {
    throw Error(sqlstate::kBadArgument, "the period of {} must be positive", function->name);
  }
  const Frame frame = name.ends_with("_slide") ? Frame::kSliding : Frame::kGrowing;
  return make_in<FrameState>(aggregate_context(fcinfo),
                             FrameState{function->make(frame, period), function->second, period});
}

FrameRow row_of(FunctionCallInfo fcinfo, const FrameState& state) {
  const auto number = [&](int i) { return PG_ARGISNULL(i) ? NAN : PG_GETARG_FLOAT8(i); };
  return {number(1), state.second == Second::kNumber ? number(2) : 0};
}

std::optional<double> result_of(FunctionCallInfo fcinfo) {
  const FrameState* state = state_of(fcinfo);
  const std::optional<double> result = state == nullptr ? std::nullopt : state->aggregate->result();
  fcinfo->isnull = !result;
  return result;
}

Datums list_functions(FunctionCallInfo fcinfo) {
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const FrameFunction& function : frame_functions()) {
    const char* second = function.second == Second::kNone     ? ""
                         : function.second == Second::kPeriod ? ", n integer"
                                                              : ", y double precision";
    add_row(rows, row_type,
            {text_datum(function.name), text_datum(fmt::format("x double precision{}", second)),
             BoolGetDatum(function.second == Second::kNumber), text_datum(function.summary)});
  }
  return rows;
}

}  // namespace

MIMSY_FUNCTION(frame_add) {
  FrameState* state = PG_ARGISNULL(0) ? start(fcinfo) : state_of(fcinfo);
  if (state->second == Second::kPeriod && period_argument(fcinfo) != state->period) {
    throw Error(sqlstate::kBadArgument, "the period must be the same on every row");
  }
  state->aggregate->add(row_of(fcinfo, *state));
  return PointerGetDatum(state);
}

MIMSY_FUNCTION(frame_remove) {
  FrameState* state = state_of(fcinfo);
  if (state == nullptr) PG_RETURN_NULL();
  state->aggregate->remove(row_of(fcinfo, *state));
  return PointerGetDatum(state);
}

MIMSY_FUNCTION(frame_number) { return Float8GetDatum(result_of(fcinfo).value_or(0)); }
MIMSY_FUNCTION(frame_truth) { return BoolGetDatum(result_of(fcinfo) == 1); }
MIMSY_FUNCTION(frame_functions) { return return_each(fcinfo, list_functions); }

}  // namespace mimsy::postgres
