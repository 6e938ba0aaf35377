// Reads what one symbol has filed, and converts its series to other currencies.
#include "mimsy/market/conversion.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy {

// The days of the stock's closes, with any values. A symbol with none has the weekdays up to today.
PartialSeries Stock::trading_days(Focus focus, Day since) {
  focus.wants_values = false;
  if (std::optional<PartialSeries> close = read_stored("close", focus, Shares::kAsStored))
    return *close;
  const Days all = Days::all_in({since, std::max(since, market_.today())});
  return {{all - on_weekday(all, 6) - on_weekday(all, 7), {}}, {}};
}

std::optional<PartialSeries> Stock::read_filed(std::string_view property, Focus focus,
                                               const View& view) {
  const std::optional<std::string>& name = market_.find_filed(property);
  if (!name) return {};
  std::vector<Filed> fetched;
  const bool is_prefetched = prefetched_ != nullptr && prefetched_->filed.contains(*name);
  if (!is_prefetched) fetched = market_.read_filed(*name, {&symbol_, 1});
  const std::vector<Filed>& some = is_prefetched ? prefetched_->filed.at(*name) : fetched;
  const auto filed = std::ranges::find(some, symbol_, &Filed::symbol);
  if (filed == some.end() || filed->versions.empty()) return {};
  const PartialSeries days = trading_days(focus, filed->versions.front().known);
  const bool is_restated = view.shares == Shares::kToday && measure_of_filed(*name);
  return PartialSeries{
      as_known(*filed, view.periods, is_restated ? splits() : Splits(), days.series.days),
      days.range};
}

Series Stock::converted(const Series& series, std::string_view property,
                        const std::string& currency) {
  if (currency.empty() || series.days.empty()) return series;
  const Conversion conversion = Conversion::of_symbol(market_, symbol_, currency);
  if (!same_word(property, "ret")) return conversion.amounts(series);
  return conversion.returns(series, trading_days({}, series.days.first()).series.days);
}

}  // namespace mimsy
