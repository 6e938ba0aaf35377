// Restates what is read from a source for the splits on record.
#include "mimsy/sources/restater.h"

#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kLookupsBeforeListing = 128;
constexpr size_t kMostFetchedForNotice = 32;

// The first of these properties that the symbol has. With a range, at least that and a value on
// either side.
Series first_of(Source& source, std::string_view symbol,
                std::initializer_list<std::string_view> names, DayRange range = {}) {
  for (const std::string_view name : names) {
    const std::optional<size_t> property = source.shape().find(name);
    auto found = property ? source.read(symbol, *property, {range, 2}) : std::nullopt;
    if (!found) continue;
    const Days& days = found->series.days;
    const bool starts_short =
        found->range.first != kFirstDay && (days.empty() || days.first() > range.first);
    const bool ends_short =
        found->range.last != kLastDay && (days.empty() || days.last() < range.last);
    if (starts_short || ends_short) found = source.read(symbol, *property, {});
    if (found && !found->series.days.empty()) return std::move(found->series);
  }
  return {};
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

Series Restater::recorded(ActionColumn column) const {
  Series merged;
  for (size_t i = 0; i < tables_.size(); ++i) {
    if (column >= kAdjustedColumn && tables_[i].prices != latest_.source->shape().table) continue;
    for (const std::string& name : latest_.spellings[i]) {
      Series series = first_of(*tables_[i].source, name, {kActionColumns.at(column)});
      merged = merged.days.empty() ? std::move(series) : fill_gaps(merged, series);
    }
  }
  return merged;
}

Series Restater::stored(Scaling::Follows prices, DayRange range) {
  Source& source = *latest_.source;
  if (prices == Scaling::kAdjustedClose)
    return first_of(source, latest_.symbol, {"adj_close", "adj_open"}, range);
  if (latest_.close) return *latest_.close;
  Series close =
      first_of(source, latest_.symbol, {"close", "price", "last", "open", "high", "low"}, range);
  if (range == DayRange{}) latest_.close = close;
  return close;
}

Restatement& Restater::restatement(Source& source, std::string_view symbol) {
  if (latest_.restatement && latest_.source == &source && latest_.symbol == symbol)
    return *latest_.restatement;
  History found{
      &source, std::string(symbol), std::vector<std::vector<std::string>>(tables_.size()), {}, {}};
  bool is_of_first_release = false;
  for (size_t i = 0; i < tables_.size(); ++i) {
    if (tables_[i].applies_to(source)) found.spellings[i] = spellings_in(i, source, symbol);
    if (found.spellings[i].empty()) continue;
    is_of_first_release =
        is_of_first_release || !tables_[i].source->shape().find(kActionColumns[kFirstNewColumn]);
  }
  const bool has_actions = !std::ranges::all_of(found.spellings, &std::vector<std::string>::empty);
  const Days visible =
      has_actions && may_hide_rows(source.shape().table) ? source.days_of(symbol) : Days();
  latest_ = std::move(found);
  return latest_.restatement.emplace(Restatement::Inputs{
      [this](ActionColumn column) { return recorded(column); },
      [this](Scaling::Follows prices, DayRange range) { return stored(prices, range); }, today_,
      is_of_first_release, visible.empty() ? kLastDay : visible.last()});
}

Series Restater::restate(Source& source, std::string_view symbol, size_t property,
                         const fastarray::ColumnExcerpt& stored) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  if (tables_.empty() || !scaling.measure || stored.series.days.empty()) return stored.series;
  Restatement& known = restatement(source, symbol);
  if (std::ranges::all_of(latest_.spellings, &std::vector<std::string>::empty))
    return stored.series;
  if (stored.range == DayRange{} && source.shape().find("close") == property)
    latest_.close = stored.series;
  return known.restate(stored.series, scaling);
}

bool Restater::changes(Source& source, std::optional<std::string_view> symbol, size_t property) {
  const Scaling& scaling = source.shape().properties[property].scaling;
  if (tables_.empty() || scaling.measure != Measure::kPerShare ||
      scaling.follows == Scaling::kAdjustedClose)
    return false;
  size_t fetched = 0;
  const auto is_restated = [&](std::string_view name) {
    Restatement& known = restatement(source, name);
    if (source.shards() != nullptr && !known.recorded(kSplitColumn).days.empty() &&
        ++fetched > kMostFetchedForNotice) {
      return false;
    }
    const Splits applied = known.steps(scaling, kFirstDay);
    return !applied.empty() &&
           !source.days_of(name).between({kFirstDay, applied.back().day - 1}).empty();
  };
  if (symbol) return is_restated(*symbol);
  return std::ranges::any_of(tables_, [&](const ActionSource& table) {
    return table.applies_to(source) && std::ranges::any_of(table.source->symbols(), is_restated);
  });
}

Actions Restater::actions(Source& source, std::string_view symbol) {
  Actions columns;
  for (size_t i = 0; i < columns.size() && !tables_.empty(); ++i) {
    columns[i] = restatement(source, symbol).recorded(static_cast<ActionColumn>(i));
  }
  return columns;
}

}  // namespace mimsy::postgres
