// mimsy.section_agg(), and the functions that read its result.
//
// PostgreSQL would copy a result as bytes, of which it allows 1 GB. So a section stays where it is
// until its query ends, and the result is a number that names it. No query outlives its
// transaction, since a held cursor is run to its end first, so the section's temporary file lasts
// long enough.
#include "mimsy/fastarray/spill.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/series_datum.h"
#include "mimsy/postgres/share.h"
#include "mimsy/text.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

enum Argument { kState, kMethod, kCount, kKey, kSeries, kFirst, kLast };

class Finished {
 public:
  explicit Finished(SectionResult series) : series_(std::move(series)) {
    // Another role's query may be open in this session.
    if (!pg_strong_random(&handle_, sizeof(handle_))) throw std::runtime_error("no random numbers");
    all().emplace(handle_, series_.get());
  }
  Finished(const Finished&) = delete;
  ~Finished() { all().erase(handle_); }

  int64 handle() const { return handle_; }

  static const SeriesByKey& named(Datum handle) {
    const auto found = all().find(DatumGetInt64(handle));
    if (found != all().end()) return *found->second;
    throw Error(sqlstate::kWrongState, "a cross-section has outlived its query");
  }

 private:
  static std::map<int64, const SeriesByKey*>& all() {
    static std::map<int64, const SeriesByKey*> sections;
    return sections;
  }

  int64 handle_ = 0;
  SectionResult series_;
};

using State = std::unique_ptr<Section>;

State start_section(FunctionCallInfo fcinfo) {
  const std::string name = text_argument(fcinfo, kMethod).value_or("");
  const SectionMethod* method = find_section_method(name);
  if (method == nullptr) {
    throw Error(sqlstate::kBadArgument, "there is no cross-section \"{}\"", abbreviate(name));
  }
  const int count = PG_ARGISNULL(kCount) ? 0 : PG_GETARG_INT32(kCount);
  if (method->gives == SectionMethod::Gives::kChoice && count < 1) {
    throw Error(sqlstate::kBadArgument, "count must be positive");
  }
  State section = method->make(count, {fastarray::make_spill});
  if (Share* share = Share::current()) share->add_up_in(method->merges ? section.get() : nullptr);
  return section;
}

Generator list_keys(FunctionCallInfo fcinfo) {
  const std::vector<std::string_view> keys = Finished::named(PG_GETARG_DATUM(0)).keys();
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
  return Int64GetDatum(make_in<Finished>(fcinfo->flinfo->fn_mcxt, std::move(series))->handle());
}

// A stock that has no key, such as one with no sector, has no values.
MIMSY_FUNCTION(pick_from_section) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const SeriesByKey& section = Finished::named(PG_GETARG_DATUM(0));
  return series_datum(
      make_value(PG_ARGISNULL(1) ? Series() : section.find(text_view(PG_GETARG_DATUM(1)))));
}

MIMSY_FUNCTION(keys) { return return_each(fcinfo, list_keys); }
