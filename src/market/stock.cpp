// Reads one symbol's properties, stored or derived, and restates them for its splits.
#include "mimsy/market/stock.h"

#include "mimsy/interrupt.h"
#include "mimsy/series/series.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

// The place of a price that a split changes. An adjusted one is not expected to be as it traded.
std::optional<size_t> find_price(const Source& source, std::string_view property) {
  const std::optional<size_t> place = source.shape().find(property);
  if (!place) return {};
  const Scaling& scaling = source.shape().properties[*place].scaling;
  const bool is_price =
      scaling.measure == Measure::kPerShare && scaling.follows != Scaling::kAdjustedClose;
  return is_price ? place : std::nullopt;
}

}  // namespace

SeriesReader& Stock::reader_of(Source& source) const {
  if (prefetched_ != nullptr) {
    for (const auto& [original, copy] : prefetched_->tables) {
      if (original == &source && copy != nullptr) return *copy;
    }
  }
  require_main_thread();
  return source;
}

Source* Stock::source_with_closes(const DatasetTables& dataset) const {
  const auto found = std::ranges::find_if(dataset.sources, [&](const auto& source) {
    return source->shape().find("close") && !reader_of(*source).days_of(symbol_).empty();
  });
  return found == dataset.sources.end() ? nullptr : found->get();
}

const PooledVector<const DatasetTables*>& Stock::datasets() {
  if (!datasets_.empty()) return datasets_;
  for (const DatasetTables& dataset : market_.datasets()) {
    if (market_.datasets().size() == 1 || source_with_closes(dataset) != nullptr) {
      if (with_prices_ != nullptr) continue;
      with_prices_ = &dataset;
    }
    datasets_.push_back(&dataset);
  }
  return datasets_;
}

std::span<const ActionSource> Stock::actions_for(const DatasetTables& dataset) const {
  return (with_prices_ != nullptr ? *with_prices_ : dataset).actions;
}

Days Stock::days() {
  Days days;
  for (const DatasetTables* dataset : datasets()) {
    for (const auto& source : dataset->sources) days = days | reader_of(*source).days_of(symbol_);
  }
  return days;
}

Stock::History& Stock::history_in(Source& source, std::span<const ActionSource> tables) {
  for (History& known : histories_) {
    if (known.source == &source && known.tables.data() == tables.data() &&
        known.tables.size() == tables.size())
      return known;
  }
  std::vector<History::Entry> entries;
  for (const ActionSource& table : tables) {
    if (!table.applies_to(source)) continue;
    // The stock's own spelling comes first. Another counts unless it is another stock's.
    std::vector<std::string> spellings = sorted_unique(table.source->spellings(symbol_));
    if (const auto own = std::ranges::find(spellings, symbol_); own != spellings.end())
      std::rotate(spellings.begin(), own, own + 1);
    for (std::string& name : spellings) {
      if (name == symbol_ || std::ranges::count(source.spellings(name), name) == 0)
        entries.emplace_back(&table, std::move(name));
    }
  }
  return histories_.emplace_back(History{&source, tables, std::move(entries)});
}

Restatement& Stock::restatement_of(History& history) {
  if (history.restatement) return *history.restatement;
  const bool is_of_first_release =
      std::ranges::any_of(history.entries, [](const History::Entry& entry) {
        return !entry.first->source->shape().find(kActionColumns[kFirstNewColumn]);
      });
  const bool may_hide = !history.entries.empty() && history.source->shape().may_hide_rows;
  const Days visible = may_hide ? reader_of(*history.source).days_of(symbol_) : Days();
  history.restatement = make_pooled<Restatement>(Restatement::Inputs{
      [this, &history](ActionColumn column) { return recorded(history, column); },
      [this, &history](Scaling::Follows prices, DayRange range) {
        return stored(history, prices, range);
      },
      market_.today(), is_of_first_release, visible.empty() ? kLastDay : visible.last()});
  return *history.restatement;
}

// The first of the properties that the symbol has. With a range, it gives at least those days and a
// value on either side.
Series Stock::first_of(Source& source, std::string_view symbol,
                       std::initializer_list<std::string_view> properties, DayRange range) const {
  for (const std::string_view name : properties) {
    const std::optional<size_t> place = source.shape().find(name);
    auto found = place ? reader_of(source).read(symbol, *place, {range, 2}) : std::nullopt;
    if (!found) continue;
    const Days& days = found->series.days;
    const bool starts_short =
        found->range.first != kFirstDay && (days.empty() || days.first() > range.first);
    const bool ends_short =
        found->range.last != kLastDay && (days.empty() || days.last() < range.last);
    if (starts_short || ends_short) found = reader_of(source).read(symbol, *place, {});
    if (found && !found->series.days.empty()) return std::move(found->series);
  }
  return {};
}

Series Stock::recorded(const History& history, ActionColumn column) const {
  Series merged;
  for (const auto& [table, spelling] : history.entries) {
    if (column >= kAdjustedColumn && table->prices != history.source->shape().table) continue;
    Series series = first_of(*table->source, spelling, {kActionColumns.at(column)});
    merged = merged.days.empty() ? std::move(series) : fill_gaps(merged, series);
  }
  return merged;
}

Series Stock::stored(History& history, Scaling::Follows prices, DayRange range) const {
  if (prices == Scaling::kAdjustedClose)
    return first_of(*history.source, symbol_, {"adj_close", "adj_open"}, range);
  if (history.close) return *history.close;
  Series close =
      first_of(*history.source, symbol_, {"close", "price", "last", "open", "high", "low"}, range);
  if (range == DayRange{}) history.close = close;
  return close;
}

Restatement* Stock::restatement() {
  datasets();
  if (with_prices_ == nullptr || with_prices_->actions.empty()) return nullptr;
  Source* source = source_with_closes(*with_prices_);
  return source == nullptr ? nullptr : &restatement_of(history_in(*source, with_prices_->actions));
}

Splits Stock::splits() {
  Restatement* known = restatement();
  return known == nullptr ? Splits() : known->splits();
}

Series Stock::dividends(Shares shares) {
  Restatement* known = restatement();
  if (known == nullptr) return {};
  return shares == Shares::kToday ? known->dividends() : known->recorded(kDividendColumn);
}

Series Stock::payouts(const std::string& currency) {
  if (!currency.empty()) return converted(payouts(), "dividend", currency);
  Restatement* known = restatement();
  const Series dividends = known == nullptr ? Series() : known->dividends_not_in_close();
  const bool may_imply_more = market_.find_column("adj_close") || market_.find_column("ret");
  if (dividends.days.empty() && !may_imply_more) return {};
  return payouts_of(whole("close"), dividends, may_imply_more ? whole("ret") : Series());
}

Actions Stock::actions_at_home(Source& source) {
  const DatasetTables& dataset =
      *std::ranges::find_if(market_.datasets(), [&](const DatasetTables& each) {
        return std::ranges::count(each.sources, &source, &std::shared_ptr<Source>::get) != 0;
      });
  // Another table's shards may know of splits too.
  const History& history = history_in(
      source, dataset.actions_on_shards > 1 ? dataset.actions : dataset.actions_at_home());
  Actions columns;
  for (size_t i = 0; i < columns.size(); ++i)
    columns.at(i) = recorded(history, static_cast<ActionColumn>(i));
  return columns;
}

bool Stock::changes(History& history, size_t property) {
  const Splits applied = restatement_of(history).steps(
      history.source->shape().properties[property].scaling, kFirstDay);
  return !applied.empty() &&
         !history.source->days_of(symbol_).between({kFirstDay, applied.back().day - 1}).empty();
}

bool Stock::is_restated(std::string_view property) {
  for (const DatasetTables* dataset : datasets()) {
    for (const auto& source : dataset->sources) {
      const std::optional<size_t> place = find_price(*source, property);
      if (place && changes(history_in(*source, actions_for(*dataset)), *place)) return true;
    }
  }
  return false;
}

bool Stock::is_any_restated(const Market& market, std::string_view property) {
  const auto restates = [&](Source& source, size_t place, std::span<const ActionSource> tables) {
    // The answer only decides a notice, so few stocks' prices are fetched from shards for it.
    size_t fetches_left = source.shards() != nullptr ? 32 : SIZE_MAX;
    for (const ActionSource& table : tables) {
      if (!table.applies_to(source)) continue;
      for (const std::string& symbol : table.source->symbols()) {
        Stock stock(market, symbol);
        History& history = stock.history_in(source, tables);
        if (stock.changes(history, place)) return true;
        if (!stock.restatement_of(history).recorded(kSplitColumn).days.empty() &&
            --fetches_left == 0)
          return false;
      }
    }
    return false;
  };
  for (const DatasetTables& dataset : market.datasets()) {
    for (const auto& source : dataset.sources) {
      const std::optional<size_t> place = find_price(*source, property);
      if (place && (restates(*source, *place, dataset.actions_at_home()) ||
                    (source->shards() != nullptr && source->shards()->restates(property))))
        return true;
    }
  }
  return false;
}

std::optional<PartialSeries> Stock::read_from(const DatasetTables& dataset,
                                              std::string_view property, Focus focus,
                                              Shares shares) {
  std::optional<PartialSeries> result;
  for (const auto& source : dataset.sources) {
    const std::optional<size_t> place = source->shape().find(property);
    auto next = place ? reader_of(*source).read(symbol_, *place, focus) : std::nullopt;
    if (!next) continue;
    // Parts of two sources' series would not make a part of their union.
    if (result && focus.range != DayRange{}) return read_from(dataset, property, {}, shares);
    const Scaling& scaling = source->shape().properties[*place].scaling;
    if (shares == Shares::kToday && scaling.measure && !actions_for(dataset).empty()) {
      History& history = history_in(*source, actions_for(dataset));
      if (next->range == DayRange{} && !next->series.days.empty() &&
          source->shape().find("close") == place)
        history.close = next->series;
      if (!history.entries.empty())
        next->series = restatement_of(history).restate(next->series, scaling);
    }
    if (result) next->series = fill_gaps(result->series, next->series);
    result = std::move(next);
  }
  return result;
}

std::optional<PartialSeries> Stock::read_saved(Source* saved, std::string_view property,
                                               Focus focus) const {
  if (saved == nullptr || !saved->shape().find(property)) return {};
  return reader_of(*saved).read(symbol_, 0, focus);
}

std::optional<PartialSeries> Stock::read_with_prices(std::string_view property, Shares shares,
                                                     Focus focus) {
  for (const DatasetTables* dataset : datasets()) {
    if (with_prices_ != nullptr && dataset != with_prices_) continue;
    if (auto found = read_from(*dataset, property, focus, shares)) return found;
  }
  if (auto filed = property == "close" ? read_filed(property, {}, {shares}) : std::nullopt)
    return filed;
  return property == "close" ? read_saved(market_.find_saved(symbol_, false), property, {})
                             : std::nullopt;
}

std::optional<PartialSeries> Stock::read_stored(std::string_view property, Focus focus,
                                                Shares shares) {
  for (const DatasetTables* dataset : datasets()) {
    if (auto found = read_from(*dataset, property, focus, shares)) return found;
  }
  return {};
}

std::optional<PartialSeries> Stock::read_unconverted(std::string_view property, Focus focus,
                                                     Shares shares) {
  const std::string* derived = find_derived(property);
  if (derived == nullptr) {
    std::optional<PartialSeries> stored = read_stored(property, focus, shares);
    if (stored && !stored->series.days.empty()) return stored;
    // A column wins only if the stock has values in it, which must not depend on the dates asked
    // for.
    std::optional<PartialSeries> filed = read_filed(property, focus, {shares});
    if (filed && (!stored || read_stored(property, {}, shares)->series.days.empty())) return filed;
    if (stored) return stored;
    // A column that is loaded later takes the name from a saved property.
    Source* saved = market_.find_column(property) ? nullptr : market_.find_saved(property, true);
    return read_saved(saved != nullptr ? saved : market_.find_saved(symbol_, false), property,
                      focus);
  }
  if (*derived == "ret" && focus.range != DayRange{} && !market_.find_column("ret"))
    return returns_near(focus);
  // Whether the stored column wins must not depend on the dates asked for.
  std::optional<PartialSeries> stored = read_with_prices(property, shares);
  if (stored && stored->series.size() != 0) {
    // Rows from another file may have come with just a close.
    const Days all = *derived == "ret" ? days() : Days();
    if (!(all.slice(1, all.size()) - stored->series.days).empty())
      stored->series = fill_gaps(stored->series, returns());
    return stored;
  }
  Series series = derive(*derived, shares);
  return series.size() == 0 ? stored : PartialSeries{std::move(series), {}};
}

std::optional<PartialSeries> Stock::read(std::string_view property, Focus focus, const View& view) {
  check_interrupt();
  // A converted return needs the day before it.
  if (!view.currency.empty() && same_word(property, "ret")) focus = {};
  std::optional<PartialSeries> found = view.periods != Periods{}
                                           ? read_filed(property, focus, view)
                                           : read_unconverted(property, focus, view.shares);
  if (found && !view.currency.empty())
    found->series = converted(found->series, property, view.currency);
  return found;
}

Series Stock::whole(std::string_view property, const View& view) {
  check_interrupt();
  const std::optional<PartialSeries> found = find_derived(property) != nullptr
                                                 ? read_unconverted(property, {}, view.shares)
                                                 : read_with_prices(property, view.shares);
  return found ? converted(found->series, property, view.currency) : Series();
}

Series Stock::returns() {
  Restatement* known = restatement();
  const Series dividends = known == nullptr ? Series() : known->dividends_not_in_close();
  const Series adjusted = whole("adj_close");
  // Most often the adjusted close has all there is to know, and the close need not be read.
  if (dividends.days.empty() && !adjusted.days.empty()) {
    Series returns = daily_returns({}, adjusted, {});
    if (returns.size() + 1 == days().size()) return returns;
  }
  return daily_returns(whole("close"), adjusted, dividends);
}

// A day's return depends only on the prices of the few days around it.
PartialSeries Stock::returns_near(Focus focus) {
  focus.margin += kDaysAroundReturn;
  Restatement* known = restatement();
  const Series dividends = known == nullptr ? Series() : known->dividends_not_in_close();
  const PartialSeries adjusted =
      read_with_prices("adj_close", Shares::kToday, focus).value_or(PartialSeries{});
  const PartialSeries close =
      read_with_prices("close", Shares::kToday, focus).value_or(PartialSeries{});
  const DayRange read = overlap(adjusted.range, close.range);
  DayRange sure = read;
  for (const PartialSeries* prices : {&adjusted, &close}) {
    const Days days = prices->series.days.between(read);
    if (days.empty()) continue;
    const Cuts cuts = cuts_of(read);
    const size_t unsure = std::min(kDaysAroundReturn, days.size());
    sure = overlap(sure, range_covered_by(days.slice(cuts.start ? unsure : 0,
                                                     days.size() - (cuts.end ? unsure : 0)),
                                          cuts));
  }
  return {daily_returns(close.series.between(read), adjusted.series.between(read), dividends),
          sure};
}

Series Stock::derive(std::string_view property, Shares shares) {
  if (property == "ret") return returns();
  if (property == "cap") {
    if (!market_.find_column("shares") && !market_.find_column("cap") &&
        !market_.find_filed("shares")) {
      market_.explain_absence(false);
      throw Error(sqlstate::kUnknownProperty, R"(property "cap" needs a stored "shares" or "cap")");
    }
    Series issued = whole("shares");
    if (issued.days.empty()) issued = read_filed("shares", {}, {}).value_or(PartialSeries{}).series;
    const Series close = whole("close");
    return calculate(Arithmetic::kMultiply, &issued, &close);
  }
  if (property == "dividend" || property == "split") {
    // A policy may let the user see only the days of the closes.
    const Days days = whole("close").days;
    if (days.empty()) return {};
    if (property == "dividend") return dividends(shares).between(days.range());
    std::vector<Point> ratios;
    for (const auto& [day, ratio] : splits()) ratios.push_back({day, ratio});
    return series_of(std::move(ratios)).between(days.range());
  }
  const Series returns = whole("ret");
  if (returns.size() == 0) return {};
  if (property == "stdev") return yearly_deviation(returns);
  if (property == "beta") return yearly_beta(returns, market_.market_returns());
  const Series peers = market_.beta_deciles().mean_for(symbol_);
  return calculate(Arithmetic::kSubtract, &returns, &peers);
}

ValuePtr read_value(const std::shared_ptr<Stock>& stock, std::string_view property, Focus focus,
                    const View& view) {
  return partial_value(
      stock->read(property, focus, view).value_or(PartialSeries{}),
      [stock, name = std::string(property), view] { return read_value(stock, name, {}, view); });
}

}  // namespace mimsy
