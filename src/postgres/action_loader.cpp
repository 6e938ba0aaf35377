// Records the splits and dividends of a file.
#include "mimsy/postgres/action_loader.h"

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

std::optional<HiddenSplit> hidden_split_in(const Series& dividends, const std::string& symbol) {
  const std::shared_ptr<const Database> database = Database::current();
  const Properties& properties = database->stock_properties();
  const Series close = properties.whole(symbol, "close");
  if (close.days.empty()) return {};
  const Series recorded =
      database->sources().dividends(symbol).between({kFirstDay, close.days.last()});
  const Series known = fill_gaps(
      recorded, implied_dividends(close, properties.whole(symbol, "adj_close"), dividends.days));
  const std::optional<double> ratio = find_hidden_split(known, dividends);
  if (!ratio) return {};
  const Splits splits = database->sources().splits(symbol);
  notice(
      fmt::format("the dividends of {} contain a split of {}:1 that is not on record, and are "
                  "restated to match its prices",
                  symbol, *ratio));
  return HiddenSplit{*ratio,
                     std::max(close.days.last(), splits.empty() ? kFirstDay : splits.back().day),
                     recorded.days};
}

}  // namespace

ActionLoader::ActionLoader(Relation prices, const feed::Part& part)
    : part_(part),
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

void ActionLoader::add(const feed::Stock& stock, std::optional<DayRange> replaced) {
  if (!table_ || (!split_ && !dividend_ && !replaced && !part_.basis_is_given)) return;
  ActionRecord record(*table_, stock.symbol);
  if (replaced) record.set_basis(*replaced, kNotKnown);
  // A file speaks only for the splits that lie between two of its own rows.
  if (has_prices_ && part_.basis_is_given) {
    record.set_basis({stock.rows.day(0) + 1, stock.rows.day(stock.rows.size() - 1)},
                     step_for(part_.basis));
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

// A file's dividends are in the same shares as its prices.
Basis ActionLoader::basis_of(const feed::Stock& stock, const ActionRecord& record) const {
  const std::optional<size_t> column = part_.find("close");
  if (part_.basis != Basis::kUnknown || !column) return part_.basis;
  const Series close = series_in(stock.rows, *column);
  if (close.days.empty()) return Basis::kUnknown;
  const Splits inside = splits_in(
      record.series(kSplitColumn).between({close.days.first() + 1, kLastDay}), close.days.last());
  const size_t lacking = lacking_in(close, inside).size();
  if (inside.empty() || (lacking != 0 && lacking != inside.size())) return Basis::kUnknown;
  return lacking == 0 ? Basis::kAdjusted : Basis::kRaw;
}

void ActionLoader::add_dividends(const feed::Stock& stock, ActionRecord& record,
                                 std::map<Day, Outcome>& outcomes) const {
  const Series dividends = series_in(stock.rows, *dividend_);
  const Basis basis = basis_of(stock, record);
  const bool is_adjusted = basis == Basis::kAdjusted;
  const std::optional<HiddenSplit> hidden =
      is_adjusted && !has_prices_ ? hidden_split_in(dividends, stock.symbol) : std::nullopt;
  // A price file is as old as its last row.
  const Day file_day = has_prices_ ? stock.rows.day(stock.rows.size() - 1) : today();
  std::map<Day, double>& as_of = record[kAsOfColumn];
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const bool is_hidden = hidden && day <= hidden->until;
    const double amount = dividends.values[index++] * (is_hidden ? hidden->ratio : 1);
    Outcome& outcome = outcomes[day];
    if (is_hidden && hidden->agreed.contains(day)) return;
    const auto [entry, is_new] = record[kDividendColumn].try_emplace(day, amount);
    const bool is_same = !is_new && std::exchange(entry->second, amount) == amount;
    // The same amount from the same kind of file is in the same shares, however late it is loaded.
    const bool was_adjusted = as_of.contains(day) && as_of[day] > date_number(day);
    if (is_same && (basis == Basis::kUnknown ||
                    (as_of.contains(day) && was_adjusted == (is_adjusted && file_day > day))))
      return;
    as_of.erase(day);
    if (basis != Basis::kUnknown)
      as_of[day] = date_number(!is_adjusted ? day
                               : is_hidden  ? hidden->until
                                            : std::max(day, file_day));
    outcome = std::max(outcome, is_new ? kAdded : kChanged);
  });
}

feed::Counts ActionLoader::finish() {
  if (table_) fastarray::write_pending((*table_)->rd_id);
  return counts_;
}

}  // namespace mimsy::postgres
