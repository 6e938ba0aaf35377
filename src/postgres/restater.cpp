// Restates what is read from a source for the splits on record.
#include "mimsy/postgres/restater.h"

#include "mimsy/postgres/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kLookupsBeforeListing = 128;
constexpr size_t kMostFetchedForNotice = 32;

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
  std::ranges::sort(spellings, {}, [&](const std::string& other) {
    return std::pair(other != symbol, std::string_view(other));
  });
  return spellings;
}

Series Restater::recorded(const History& known, ActionColumn column) const {
  Series merged;
  for (size_t i = 0; i < tables_.size(); ++i) {
    // A basis describes the stored prices of one table.
    if (column == kAdjustedColumn && tables_[i].prices != known.source->shape().table) continue;
    for (const std::string& name : known.spellings[i]) {
      Series series = first_of(*tables_[i].source, name, {kActionColumns.at(column)});
      merged = merged.days.empty() ? std::move(series) : fill_gaps(merged, series);
    }
  }
  return merged;
}

Restater::History& Restater::history(Source& source, std::string_view symbol) {
  if (latest_.source == &source && latest_.symbol == symbol) return latest_;
  History found;
  found.source = &source;
  found.symbol = symbol;
  found.spellings.resize(tables_.size());
  for (size_t i = 0; i < tables_.size(); ++i) {
    if (tables_[i].applies_to(source)) found.spellings[i] = spellings_in(i, source, symbol);
  }
  found.ratios = recorded(found, kSplitColumn);
  return latest_ = std::move(found);
}

const Splits& Restater::splits(Source& source, std::string_view symbol) {
  History& known = history(source, symbol);
  if (known.splits) return *known.splits;
  if (!known.close) known.close = known.ratios.days.empty() ? Series() : close_of(source, symbol);
  const Series& close = *known.close;
  const Day until = std::max(today(), close.days.empty() ? kFirstDay : close.days.last());
  return known.splits.emplace(without_repeats(splits_in(known.ratios, until), close));
}

const Splits& Restater::lacking(Source& source, std::string_view symbol) {
  const Splits& all = splits(source, symbol);
  History& known = history(source, symbol);
  if (!known.lacking) {
    known.lacking = lacking_in(*known.close, all, recorded(known, kAdjustedColumn));
  }
  return *known.lacking;
}

Series Restater::restate(Source& source, std::string_view symbol, size_t property,
                         const fastarray::ColumnExcerpt& stored) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  const Series& series = stored.series;
  if (tables_.empty() || !scaling.measure || series.days.empty()) return series;
  History& known = history(source, symbol);
  if (known.ratios.days.empty() ||
      known.ratios.days.last() + kMostDaysMoved < series.days.first()) {
    return series;
  }
  if (stored.range == DayRange{} && source.shape().find("close") == property) known.close = series;
  if (splits(source, symbol).empty()) return series;
  if (scaling.follows == Scaling::kNothing)
    return mimsy::restate(series, splits(source, symbol), *scaling.measure);
  if (scaling.follows == Scaling::kClose)
    return mimsy::restate(series, lacking(source, symbol), *scaling.measure);
  const Series adjusted = first_of(source, symbol, {"adj_close", "adj_open"});
  return mimsy::restate(series,
                        lacking_in_adjusted(adjusted, *known.close, lacking(source, symbol)),
                        *scaling.measure);
}

bool Restater::changes(Source& source, std::optional<std::string_view> symbol, size_t property) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  if (tables_.empty() || scaling.measure != Measure::kPerShare ||
      scaling.follows == Scaling::kAdjustedClose)
    return false;
  size_t fetched = 0;
  const auto is_restated = [&](std::string_view name) {
    if (source.shards() != nullptr && !history(source, name).ratios.days.empty() &&
        ++fetched > kMostFetchedForNotice) {
      return false;
    }
    const Splits& applied =
        scaling.follows == Scaling::kClose ? lacking(source, name) : splits(source, name);
    return !applied.empty() &&
           !source.days_of(name).between({kFirstDay, applied.back().day - 1}).empty();
  };
  if (symbol) return is_restated(*symbol);
  return std::ranges::any_of(tables_, [&](const ActionSource& table) {
    return table.applies_to(source) && std::ranges::any_of(table.source->symbols(), is_restated);
  });
}

Series Restater::dividends(Source& source, std::string_view symbol, bool is_restated) {
  Series amounts = recorded(history(source, symbol), kDividendColumn);
  if (!is_restated || amounts.days.empty() || splits(source, symbol).empty()) return amounts;
  return restate_dividends(amounts, recorded(history(source, symbol), kAsOfColumn),
                           splits(source, symbol), lacking(source, symbol));
}

Actions Restater::actions(Source& source, std::string_view symbol) {
  Actions columns;
  for (size_t i = 0; i < columns.size() && !tables_.empty(); ++i) {
    columns[i] = recorded(history(source, symbol), static_cast<ActionColumn>(i));
  }
  return columns;
}

}  // namespace mimsy::postgres
