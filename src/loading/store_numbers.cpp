// Stores a part of a file of prices, splits or dividends.
#include <set>

#include "mimsy/catalog/lists.h"
#include "mimsy/executor/database.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/loading/notices.h"
#include "mimsy/loading/settling.h"
#include "mimsy/loading/stock_change.h"
#include "mimsy/loading/storing.h"
#include "mimsy/loading/upsert.h"
#include "mimsy/pg/snapshots.h"

namespace mimsy::postgres {
namespace {

// Changes each symbol to the name under which it is stored, or else that for which it is an alias.
// With `is_for_prices`, only `table` counts as storing it.
void respell(std::span<std::string* const> symbols, const feed::Part& part, bool is_for_prices,
             Relation table) {
  std::vector<std::string> names;
  for (const std::string* name : symbols) names.push_back(*name);
  const std::shared_ptr<const Database> database = database_for_load(table);
  const auto aliases = database->aliases().symbols_of(names);
  if (is_for_prices && !part.symbols_ignore_case && aliases.empty()) return;
  const auto stored_as = [&](const std::string& name,
                             bool ignore_case) -> std::optional<std::string> {
    if (!is_for_prices) return database->find_symbol(name);
    fastarray::Store store(table, RowExclusiveLock);
    if (ignore_case) return choose_spelling(name, find_spellings(store, name, SnapshotSelf));
    return find_symbol(store, name, SnapshotSelf) ? std::optional(name) : std::nullopt;
  };
  for (std::string* name : symbols) {
    std::optional<std::string> stored = stored_as(*name, part.symbols_ignore_case);
    if (const auto alias = aliases.find(lower(*name)); !stored && alias != aliases.end()) {
      const std::string symbol = only_meaning(*name, alias->second);
      stored = stored_as(symbol, true).value_or(symbol);
    }
    if (stored) *name = std::move(*stored);
  }
}

// The table of actions is made only once some stock needs it, and after the prices are written.
class ActionWriter {
 public:
  explicit ActionWriter(Relation prices) : prices_(prices) {
    if (const Oid table = find_action_table(prices)) table_.emplace(table, RowExclusiveLock);
  }

  ActionRecord read(const std::string& symbol) const {
    return table_ ? ActionRecord::read(*table_, symbol) : ActionRecord();
  }

  void write(const std::string& symbol, const StockChange& change) {
    if (!change.has_changed_record()) return;
    table_ ? change.record().write(*table_, symbol)
           : void(waiting_.emplace_back(symbol, change.record()));
  }

  void finish() {
    if (!waiting_.empty()) table_.emplace(find_or_create_action_table(prices_), RowExclusiveLock);
    for (const auto& [symbol, record] : waiting_) record.write(*table_, symbol);
    if (table_) fastarray::write_pending((*table_)->rd_id);
  }

 private:
  Relation prices_;
  std::optional<OpenRelation> table_;
  std::vector<std::pair<std::string, ActionRecord>> waiting_;
};

feed::Counts store_actions(const feed::Part& part, std::span<feed::Stock> stocks,
                           const Database& database, ActionWriter& records, LoadNotices& notices) {
  ActionLoader actions(part, database, notices);
  for (const feed::Stock& stock : stocks) {
    check_for_interrupts();
    StockChange change(stock, records.read(stock.symbol),
                       stored_prices(database.market(), stock.symbol), kFirstDay, notices);
    change.take_actions(actions);
    change.settle();
    change.check(part);
    records.write(stock.symbol, change);
    if (!Stock(database.market(), stock.symbol).days().empty()) continue;
    notices.add(
        "no prices",
        fmt::format("there are no prices for {} yet, so its splits and dividends do nothing",
                    stock.symbol),
        "if that is not the symbol, purge them and set --symbol");
  }
  return actions.counts();
}

feed::Counts store_prices(Relation table, const feed::Part& part, std::span<feed::Stock> stocks,
                          const Database& database, ActionWriter& records, LoadNotices& notices,
                          feed::BadRows& bad_rows) {
  ActionLoader actions(part, database, notices);
  Upserter prices(table, part.columns);
  StoredColumns columns(table);
  BasisGuard guard(table, part, columns);
  const auto factor = std::ranges::find_if(part.columns, feed::is_share_factor);
  for (feed::Stock& stock : stocks) {
    check_for_interrupts();
    prices.reject_unstorable_rows(stock, bad_rows);
    if (stock.rows.empty()) continue;
    const auto given = [&](std::string_view column) { return part.series(stock, column); };
    const Download download{{given("close"), given("adj_close")},
                            given(feed::kDividend),
                            given(feed::kSplit),
                            part.find(feed::kDividend).has_value(),
                            part.closes_have_dividends,
                            part.basis == feed::Basis::kAdjusted && !part.basis_is_given};
    ActionRecord record = records.read(stock.symbol);
    const Splits splits = splits_in(fill_gaps(download.splits, record.series(kSplitColumn)));

    // A nightly append, well after any split, needs only the last rows.
    columns.seek(stock.symbol);
    Day since = stock.rows.day(0);
    Series close = columns.read("close", {since, kLastDay});
    if (factor != part.columns.end() ||
        (!splits.empty() &&
         close.days.between({splits.back().day + kMostDaysMoved, since}).empty())) {
      since = kFirstDay;
      close = columns.read("close", {});
    }
    const BasisGuard::Decision decision = guard.check(stock, close, download.prices.close, splits);
    if (!decision.refusal.empty()) {
      bad_rows.add(stock.rows.tag(0), decision.refusal, stock.rows.size());
      continue;
    }
    note_append(table, close.days, download.prices.close.days);
    StockChange change(stock, std::move(record),
                       {std::move(close), columns.read("adj_close", {since, kLastDay})}, since,
                       notices);
    change.take_prices(download, decision);
    change.take_actions(actions);
    if (factor != part.columns.end())
      change.find_splits_at_joins(columns.read(*factor, stock.rows.day_range()), given(*factor));
    change.settle();
    change.check(part);
    prices.add(stock);
    records.write(stock.symbol, change);
  }
  feed::Counts counts = prices.finish();
  counts.changed += guard.delete_stranded_rows();
  return counts;
}

// No symbol may come twice.
feed::Counts store_stocks(Relation table, const feed::Part& part, std::span<feed::Stock> stocks,
                          LoadNotices& notices, feed::BadRows& bad_rows) {
  const std::shared_ptr<const Database> database = database_for_load(table);
  ActionWriter records(table);
  const feed::Counts counts =
      part.has_prices() ? store_prices(table, part, stocks, *database, records, notices, bad_rows)
                        : store_actions(part, stocks, *database, records, notices);
  records.finish();
  return counts;
}

}  // namespace

void respell_descriptions(feed::Part& part, std::string_view target) {
  const OpenRelation table(lock_target(target, ACL_INSERT), RowExclusiveLock);
  const UsingSnapshot snapshot(fresh_snapshot());
  std::vector<std::string*> symbols;
  for (feed::Record& record : part.records) symbols.push_back(&record.front());
  respell(symbols, part, true, table);
}

feed::Counts store_numbers(feed::Part& part, std::string_view target, LoadReport* report) {
  std::vector<std::string> columns;
  if (part.has_prices())
    std::ranges::remove_copy_if(part.columns, std::back_inserter(columns), feed::is_action);
  const Oid id = lock_target(target, ACL_INSERT, columns);
  // Splits and dividends are checked against what a query would read.
  part.has_prices() ? provide_columns(id, columns) : add_future_columns();
  const OpenRelation table(id, RowExclusiveLock);
  settle_table(table, false);
  const UsingSnapshot snapshot(fresh_snapshot());
  std::vector<std::string*> symbols;
  for (feed::Stock& stock : part.stocks) symbols.push_back(&stock.symbol);
  respell(symbols, part, part.has_prices(), table);
  if (report != nullptr && part.has_prices()) report->add_prices(table, part.stocks);

  feed::Counts counts;
  LoadNotices notices;
  feed::BadRows bad_rows(part.file);
  // A stock and its alias may both be in the part, and then the second must see the first's rows.
  for (std::span rest(part.stocks); !rest.empty();) {
    std::set<std::string_view> seen;
    const auto repeat = std::ranges::find_if(
        rest, [&](const auto& stock) { return !seen.insert(stock.symbol).second; });
    const UsingSnapshot after_earlier(fresh_snapshot());
    counts += store_stocks(table, part, {rest.begin(), repeat}, notices, bad_rows);
    rest = {repeat, rest.end()};
  }
  if (!part.skip_bad) bad_rows.refuse_any();
  for (const std::string& note : bad_rows.notes()) notice(note);
  notices.send();
  counts.rejected = static_cast<int64_t>(bad_rows.count());
  return counts;
}

}  // namespace mimsy::postgres
