// Restates what is read from a source for the splits on record.
#include "mimsy/postgres/restater.h"

#include "mimsy/postgres/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kLookupsBeforeListing = 16;

// The whole of the first of these properties that the symbol has.
Series first_of(Source& source, std::string_view symbol,
                std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const std::optional<size_t> property = source.shape().find(name);
    auto found = property ? source.read(symbol, *property, {}) : std::nullopt;
    if (found && !found->series.days.empty()) return std::move(found->series);
  }
  return {};
}

Series close_of(Source& source, std::string_view symbol) {
  return first_of(source, symbol, {"close", "price", "last", "open", "high", "low"});
}

}  // namespace

// The symbol's own comes first.
std::vector<std::string> Restater::spellings_in(size_t table, Source& source,
                                                std::string_view symbol) {
  Index& index = indexes_[table];
  Source& actions = *tables_[table].source;
  if (!index.by_lower_case && ++index.lookups > kLookupsBeforeListing) {
    index.by_lower_case.emplace();
    for (std::string& name : actions.symbols()) index.by_lower_case->emplace(lower(name), name);
  }
  std::vector<std::string> spellings;
  if (index.by_lower_case) {
    auto [entry, end] = index.by_lower_case->equal_range(lower(symbol));
    for (; entry != end; ++entry) spellings.push_back(entry->second);
  } else {
    spellings = actions.spellings(symbol);
  }
  // Actions may have come before the prices, under a name typed in another case.
  std::erase_if(spellings, [&](const std::string& other) {
    return other != symbol && std::ranges::count(source.spellings(other), other) != 0;
  });
  std::stable_partition(spellings.begin(), spellings.end(),
                        [&](const std::string& other) { return other == symbol; });
  return spellings;
}

Series Restater::recorded(Source& source, std::string_view symbol, ActionColumn column) {
  Series merged;
  for (size_t i = 0; i < tables_.size(); ++i) {
    const auto& [actions, prices, shared] = tables_[i];
    // A basis describes the stored prices of one table.
    if (column == kAdjustedColumn && prices != source.shape().table) continue;
    if (!may_restate(shared, actions->shape().owner, source.shape().owner)) continue;
    for (const std::string& name : spellings_in(i, source, symbol)) {
      Series series = first_of(*actions, name, {kActionColumns.at(column)});
      merged = merged.days.empty() ? std::move(series) : fill_gaps(merged, series);
    }
  }
  return merged;
}

Restater::History& Restater::history(Source& source, std::string_view symbol) {
  if (latest_.source == &source && latest_.symbol == symbol) return latest_;
  History found{&source, std::string(symbol), {}, {}, {}};
  const Series ratios = recorded(source, symbol, kSplitColumn);
  if (!ratios.days.empty()) {
    found.close = close_of(source, symbol);
    const Day until =
        std::max(today(), found.close.days.empty() ? kFirstDay : found.close.days.last());
    found.splits = without_repeats(splits_in(ratios, until), found.close);
  }
  return latest_ = std::move(found);
}

const Splits& Restater::lacking(Source& source, std::string_view symbol) {
  History& known = history(source, symbol);
  if (!known.lacking) {
    known.lacking =
        lacking_in(known.close, known.splits, recorded(source, symbol, kAdjustedColumn));
  }
  return *known.lacking;
}

Series Restater::restate(Source& source, std::string_view symbol, size_t property, Series series) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  if (tables_.empty() || !scaling.measure || splits(source, symbol).empty()) return series;
  if (scaling.follows == Scaling::kNothing)
    return mimsy::restate(series, splits(source, symbol), *scaling.measure);
  if (scaling.follows == Scaling::kClose)
    return mimsy::restate(series, lacking(source, symbol), *scaling.measure);
  const Series adjusted = first_of(source, symbol, {"adj_close", "adj_open"});
  return mimsy::restate(
      series, lacking_in_adjusted(adjusted, history(source, symbol).close, lacking(source, symbol)),
      *scaling.measure);
}

bool Restater::changes(Source& source, std::optional<std::string_view> symbol, size_t property) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  if (tables_.empty() || scaling.measure != Measure::kPerShare ||
      scaling.follows == Scaling::kAdjustedClose)
    return false;
  const auto is_restated = [&](std::string_view name) {
    const Splits& applied =
        scaling.follows == Scaling::kClose ? lacking(source, name) : splits(source, name);
    return !applied.empty() &&
           !source.days_of(name).between({kFirstDay, applied.back().day - 1}).empty();
  };
  if (symbol) return is_restated(*symbol);
  return std::ranges::any_of(tables_, [&](const ActionSource& table) {
    return std::ranges::any_of(table.source->symbols(), is_restated);
  });
}

Series Restater::dividends(Source& source, std::string_view symbol, bool is_restated) {
  Series amounts = recorded(source, symbol, kDividendColumn);
  if (!is_restated || amounts.days.empty() || splits(source, symbol).empty()) return amounts;
  return restate_dividends(amounts, recorded(source, symbol, kAsOfColumn), splits(source, symbol),
                           lacking(source, symbol));
}

}  // namespace mimsy::postgres
