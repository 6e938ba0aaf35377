// mimsy.load().
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/load_target.h"
#include "mimsy/postgres/relation.h"
#include "mimsy/postgres/set_returning.h"
#include "mimsy/postgres/upsert.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

enum Argument { kData, kSymbol, kTarget, kFeed, kFile, kSkipBad, kDateOrder, kDecimalMark };

// The place of the argument's value among `choices`.
template <class Choice>
std::optional<Choice> choice_argument(FunctionCallInfo fcinfo, Argument argument,
                                      std::string_view name,
                                      std::initializer_list<std::string_view> choices) {
  const std::optional<std::string> value = text_argument(fcinfo, argument);
  if (!value) return {};
  const auto* found = std::ranges::find(choices, lower(*value));
  if (found != choices.end()) return static_cast<Choice>(found - choices.begin());
  throw Error(sqlstate::kBadArgument, "{} must be {}, not \"{}\"", name, fmt::join(choices, " or "),
              abbreviate(*value));
}

feed::Options read_options(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(kData) || PG_ARGISNULL(kTarget)) {
    throw Error(sqlstate::kNullValue, "{} is null", PG_ARGISNULL(kData) ? "data" : "target");
  }
  choice_argument<int>(fcinfo, kFeed, "feed", {"prices"});
  return {text_argument(fcinfo, kFile).value_or(""),
          text_argument(fcinfo, kSymbol),
          choice_argument<feed::DateOrder>(fcinfo, kDateOrder, "the date order", {"mdy", "dmy"}),
          choice_argument<feed::DecimalMark>(fcinfo, kDecimalMark, "the decimal mark",
                                             {"point", "comma"}),
          {},
          year_of(today()) + 1};
}

void report_omissions(const feed::Options& options, const feed::Prices& prices) {
  for (const std::string& column : prices.ignored_columns) {
    notice(fmt::format("{}{}column \"{}\" is not loaded, because it holds no numbers", options.file,
                       options.file.empty() ? "" : ": ", abbreviate(column)));
  }
  for (const std::string& report : prices.bad_rows.reports()) notice("skipped " + report);
  if (const size_t more = prices.bad_rows.count() - prices.bad_rows.reports().size()) {
    notice(fmt::format("skipped {} more bad rows", more));
  }
}

}  // namespace
}  // namespace mimsy::postgres

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(load) {
  call([] { PreventCommandIfReadOnly("mimsy.load()"); });
  feed::Options options = read_options(fcinfo);
  const Oid target = find_or_create_target(text_view(PG_GETARG_DATUM(kTarget)));
  options.known_columns = numeric_columns(target);
  feed::Prices prices = feed::read_prices(text_view(PG_GETARG_DATUM(kData)), options);
  add_columns(target, prices.columns);

  const OpenRelation table(target, RowExclusiveLock);
  reject_misfits(table, options, prices);
  if (PG_ARGISNULL(kSkipBad) || !PG_GETARG_BOOL(kSkipBad)) prices.bad_rows.refuse_any();
  report_omissions(options, prices);
  const LoadCounts counts = upsert(table, prices);
  call([] { Async_Notify("mimsy", ""); });
  return row_datum(
      result_row_type(fcinfo),
      {Int64GetDatum(counts.added), Int64GetDatum(counts.changed), Int64GetDatum(counts.unchanged),
       Int64GetDatum(static_cast<int64>(prices.bad_rows.count()))});
}
