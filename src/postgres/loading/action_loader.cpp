// Records the splits and dividends of a file.
#include "mimsy/postgres/loading/action_loader.h"

#include "mimsy/fastarray/pending.h"
#include "mimsy/postgres/database.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/series/operands.h"
#include "mimsy/series/share_basis.h"

namespace mimsy::postgres {
namespace {

using feed::Basis;

bool has_values(const feed::Part& part, std::optional<size_t> column) {
  return column && std::ranges::any_of(part.stocks, [&](const feed::Stock& stock) {
           return !series_in(stock.rows, *column).days.empty();
         });
}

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
  const Properties& properties = database.stock_properties();
  const Series close = properties.whole(symbol, "close");
  if (close.days.empty()) return {};
  const Series recorded =
      database.sources().dividends(symbol).between({kFirstDay, close.days.last()});
  const Series known = fill_gaps(
      recorded, implied_dividends(close, properties.whole(symbol, "adj_close"), dividends.days));
  const std::optional<double> ratio = find_hidden_split(known, dividends);
  if (!ratio) return {};
  const Splits splits = database.sources().splits(symbol);
  notice(
      fmt::format("the dividends of {} contain a split of {}:1 that is not on record, and are "
                  "restated to match its prices",
                  symbol, *ratio));
  return HiddenSplit{*ratio,
                     std::max(close.days.last(), splits.empty() ? kFirstDay : splits.back().day),
                     recorded.days};
}

// The dividends that came with the old prices stay in their shares.
void forget_basis(ActionRecord& record, const Replacement& replaced) {
  const Series& close = replaced.old_close;
  const Splits splits = splits_in(record.series(kSplitColumn), close.days.last());
  const Splits lacking = lacking_in(close, splits, record.series(kAdjustedColumn));
  Day contained = kFirstDay;
  for (const Split& split : splits) {
    if (std::ranges::count(lacking, split.day, &Split::day) == 0) contained = split.day;
  }
  for (auto& [day, as_of] : record[kAsOfColumn]) {
    if (as_of == kAsThePrices && replaced.days.contains(day))
      as_of = date_number(std::max(day, contained));
  }
  record.set_basis(replaced.days, kNotKnown);
}

}  // namespace

ActionLoader::ActionLoader(Relation prices, const feed::Part& part, const Database& database)
    : part_(part),
      database_(database),
      has_prices_(part.has_prices()),
      split_(part.find(feed::kSplit)),
      dividend_(part.find(feed::kDividend)) {
  const bool is_needed = has_values(part, split_) || has_values(part, dividend_) ||
                         (has_prices_ && part.basis_is_given);
  const Oid table = is_needed ? find_or_create_action_table(prices) : find_action_table(prices);
  if (table != InvalidOid) table_.emplace(table, RowExclusiveLock);
}

Splits ActionLoader::splits_of(const feed::Stock& stock) const {
  if (!table_) return {};
  const Series recorded = ActionRecord(*table_, stock.symbol).series(kSplitColumn);
  return splits_in(split_ ? fill_gaps(series_in(stock.rows, *split_), recorded) : recorded,
                   kLastDay);
}

void ActionLoader::reject_misfits(feed::Stock& stock, feed::BadRows& bad_rows) const {
  if (!split_ || part_.basis_is_given) return;
  const auto close = database_.sources().read(stock.symbol, "close", {}, Shares::kAsStored);
  packing::Rows kept(stock.rows.columns());
  for (size_t row = 0; row < stock.rows.size(); ++row) {
    const Split split{stock.rows.day(row), stock.rows.number(row, *split_)};
    if (!close || !is_upside_down(close->series, split)) {
      kept.append(stock.rows.words(row));
      continue;
    }
    bad_rows.add(
        stock.rows.tag(row),
        fmt::format(
            "the closes of {} show a split of {:.4g}, not {:.4g}; a ratio is of new shares to old",
            stock.symbol, 1 / split.ratio, split.ratio));
  }
  stock.rows = std::move(kept);
}

void ActionLoader::add(const feed::Stock& stock, const std::optional<Replacement>& replaced) {
  if (!table_ || (!split_ && !dividend_ && !replaced && !part_.basis_is_given)) return;
  ActionRecord record(*table_, stock.symbol);
  if (replaced) forget_basis(record, *replaced);
  if (has_prices_) remove_absent(stock, record);
  // A file speaks only for the splits that lie between two of its own rows.
  if (has_prices_ && part_.basis_is_given) {
    const auto [first, last] = stock.rows.day_range();
    record.set_basis({first + 1, last}, step_for(part_.basis));
  }
  std::map<Day, Outcome> outcomes;
  if (split_) add_splits(stock, record, outcomes);
  if (dividend_) add_dividends(stock, record, outcomes);
  record.write();
  for (const auto& [day, outcome] : outcomes) {
    ++(outcome == kAdded     ? counts_.added
       : outcome == kChanged ? counts_.changed
                             : counts_.unchanged);
  }
}

void ActionLoader::add_splits(const feed::Stock& stock, ActionRecord& record,
                              std::map<Day, Outcome>& outcomes) const {
  for (const auto& [day, ratio] : splits_in(series_in(stock.rows, *split_), kLastDay)) {
    const std::map<Day, double> steps = record[kAdjustedColumn];
    if (has_prices_ ? part_.basis != Basis::kUnknown && day > stock.rows.day(0)
                    : part_.basis_is_given && !dividend_) {
      record.set_basis({day, day}, step_for(part_.basis));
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
    const Days absent = (record.series(column).days & days) - series_in(stock.rows, *in_file).days;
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

void ActionLoader::add_dividends(const feed::Stock& stock, ActionRecord& record,
                                 std::map<Day, Outcome>& outcomes) const {
  const Series dividends = series_in(stock.rows, *dividend_);
  const Basis basis = part_.basis;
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
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const bool is_hidden = hidden && day <= hidden->until;
    const double amount = dividends.values[index++] * (is_hidden ? hidden->ratio : 1);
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

feed::Counts ActionLoader::finish() {
  if (table_) fastarray::write_pending((*table_)->rd_id);
  return counts_;
}

}  // namespace mimsy::postgres
