// Records the splits and dividends of a file.
#include "mimsy/loading/stock_change.h"

#include <functional>

#include "mimsy/loading/settling.h"
#include "mimsy/pg/datums.h"
#include "mimsy/series/series.h"

namespace mimsy::postgres {
namespace {

using feed::Basis;

double step_for(Basis basis) { return basis == Basis::kAdjusted ? kPricesContain : kPricesLack; }

// Dividends in today's shares may contain a split that came after the last stored price, and that
// nobody has recorded. Those on record, or an adjusted close, give it away.
struct HiddenSplit {
  double ratio;
  Day until;    // the last day whose dividend must be multiplied by it
  Days agreed;  // the days on record that showed it
};

std::optional<HiddenSplit> hidden_split_in(const Series& dividends, const std::string& symbol,
                                           const Database& database) {
  Stock stock(database.market(), symbol);
  const Series close = stock.whole("close");
  if (close.days.empty()) return {};
  const Series recorded = stock.dividends().between({kFirstDay, close.days.last()});
  const Series known =
      fill_gaps(recorded, implied_dividends(close, stock.whole("adj_close"), dividends.days));
  const std::optional<double> ratio = find_hidden_split(known, dividends);
  if (!ratio) return {};
  const Splits splits = stock.splits();
  notice(
      fmt::format("the dividends of {} contain a split of {}:1 that is not on record, and are "
                  "restated to match its prices",
                  symbol, *ratio));
  return HiddenSplit{*ratio,
                     std::max(close.days.last(), splits.empty() ? kFirstDay : splits.back().day),
                     recorded.days};
}

}  // namespace

ActionLoader::ActionLoader(const feed::Part& part, const Database& database, LoadNotices& notices)
    : part_(part),
      database_(database),
      notices_(notices),
      has_prices_(part.has_prices()),
      split_(part.find(feed::kSplit)),
      dividend_(part.find(feed::kDividend)) {}

// A file speaks only for the splits that lie between two of its own rows.
void ActionLoader::set_bases(const feed::Stock& stock, ActionRecord& record) const {
  const DayRange between{stock.rows.day(0) + 1, stock.rows.day_range().last};
  if (part_.basis_is_given) record.set_steps(kAdjustedColumn, between, step_for(part_.basis));
  if (part_.volumes_are_restated) {
    record.set_steps(kLayoutColumn, between, kOnlyVolumesContain);
  } else if (part_.basis != Basis::kUnknown) {
    record.set_steps(kLayoutColumn, between,
                     part_.basis_is_given ? kNotKnown : step_for(part_.basis));
  }
}

void ActionLoader::add(const feed::Stock& stock, ActionRecord& record) {
  if (has_prices_) {
    remove_absent(stock, record);
    set_bases(stock, record);
  }
  std::map<Day, Outcome> outcomes;
  if (split_) add_splits(stock, record, outcomes);
  if (dividend_) add_dividends(stock, record, outcomes);
  for (const auto& [day, outcome] : outcomes) {
    // Splits a few days apart are weighed together, and with a dividend of their day.
    constexpr Day kFewDays = 10;
    if (outcome != kUnchanged && record[kSplitColumn].contains(day))
      forget_verdicts(record, {day - kFewDays, day + kFewDays});
    ++(outcome == kAdded     ? counts_.added
       : outcome == kChanged ? counts_.changed
                             : counts_.unchanged);
  }
}

void ActionLoader::add_splits(const feed::Stock& stock, ActionRecord& record,
                              std::map<Day, Outcome>& outcomes) const {
  const Series dividends = part_.series(stock, feed::kDividend);
  for (const auto& [day, ratio] : splits_in(series_in(stock.rows, *split_))) {
    const std::map<Day, double> steps = record[kAdjustedColumn];
    if (!has_prices_ && part_.basis_is_given && dividends.days.empty()) {
      record.set_steps(kAdjustedColumn, {day, day}, step_for(part_.basis));
    }
    const auto [entry, is_new] = record[kSplitColumn].try_emplace(day, ratio);
    const bool is_same =
        std::exchange(entry->second, ratio) == ratio && steps == record[kAdjustedColumn];
    outcomes[day] = is_new ? kAdded : is_same ? kUnchanged : kChanged;
  }
}

// A row of prices with no action, in a file that has a column for them, corrects one on record.
void ActionLoader::remove_absent(const feed::Stock& stock, ActionRecord& record) const {
  const Days days = stock.rows.day_set();
  for (const auto& [in_file, column] :
       {std::pair(split_, kSplitColumn), std::pair(dividend_, kDividendColumn)}) {
    if (!in_file) continue;
    // A factor shows a split only against the row before.
    const bool needs_row_before =
        column == kSplitColumn && std::ranges::any_of(part_.columns, feed::is_share_factor);
    const Days told = days.slice(needs_row_before ? 1 : 0, days.size());
    const Days absent = (record.series(column).days & told) - series_in(stock.rows, *in_file).days;
    if (absent.empty()) continue;
    for (const Day day : absent.list()) {
      record[column].erase(day);
      if (column == kDividendColumn) record[kAsOfColumn].erase(day);
    }
    notice(fmt::format("{} no longer has a {} on {}{}, since the file has none there", stock.symbol,
                       kActionColumns.at(column), format_day(absent.first()),
                       absent.size() == 1 ? "" : " and other days"));
  }
}

// A file that looks like Yahoo's may still have the amounts as they were paid.
Basis ActionLoader::basis_of(const Series& dividends, const std::string& symbol,
                             const ActionRecord& record) const {
  if (has_prices_ || part_.basis_is_given || part_.basis != Basis::kAdjusted) return part_.basis;
  const auto falls_with = [&](const Split& split) {
    return std::abs(value_before(dividends, split.day) / value_from(dividends, split.day) /
                        split.ratio -
                    1) < 0.15;
  };
  const auto is_telling = [&](const Split& split) {
    return is_clear_ratio(split.ratio) &&
           !std::isnan(value_before(dividends, split.day) + value_from(dividends, split.day));
  };
  Splits telling = splits_in(record.series(kSplitColumn));
  std::erase_if(telling, std::not_fn(is_telling));
  if (telling.empty() || !std::ranges::all_of(telling, falls_with)) return part_.basis;
  notices_.add(
      "paid",
      fmt::format("the dividends of {} fall with its splits, and are taken as they were paid",
                  symbol),
      "if they are in today's shares, load them again with --adjusted");
  return Basis::kRaw;
}

void ActionLoader::add_dividends(const feed::Stock& stock, ActionRecord& record,
                                 std::map<Day, Outcome>& outcomes) const {
  const Series dividends = series_in(stock.rows, *dividend_);
  const Basis basis = basis_of(dividends, stock.symbol, record);
  const std::optional<HiddenSplit> hidden =
      basis == Basis::kAdjusted && !has_prices_
          ? hidden_split_in(dividends, stock.symbol, database_)
          : std::nullopt;
  const auto stated_as_of = [&](Day day) -> std::optional<double> {
    if (basis == Basis::kRaw) return date_number(day);
    if (part_.find("close")) return kAsThePrices;
    if (basis == Basis::kUnknown) return {};
    return date_number(hidden && day <= hidden->until ? hidden->until : std::max(day, today()));
  };
  std::map<Day, double>& as_of = record[kAsOfColumn];
  dividends.for_each([&](Day day, double given) {
    const bool is_hidden = hidden && day <= hidden->until;
    const double amount = given * (is_hidden ? hidden->ratio : 1);
    Outcome& outcome = outcomes[day];
    if (is_hidden && hidden->agreed.contains(day)) return;
    const auto [entry, is_new] = record[kDividendColumn].try_emplace(day, amount);
    const bool is_same = !is_new && std::exchange(entry->second, amount) == amount;
    // The same amount in today's shares is in those of the day when it was first loaded.
    const std::optional<double> stated = stated_as_of(day);
    const bool agrees =
        as_of.contains(day) &&
        (as_of[day] == stated || (as_of[day] > date_number(day) && stated > date_number(day)));
    if (is_same && (!stated || agrees)) return;
    as_of.erase(day);
    if (stated) as_of[day] = *stated;
    outcome = std::max(outcome, is_new ? kAdded : kChanged);
  });
}

}  // namespace mimsy::postgres
