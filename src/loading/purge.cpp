// Deletes prices, splits or dividends by symbol and date.
#include "mimsy/executor/database.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/symbols.h"
#include "mimsy/loading/action_table.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/loading/settling.h"
#include "mimsy/loading/storing.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"

namespace mimsy::postgres {
namespace {

enum PurgeField { kPurgedSymbol, kPurgedGroup, kFirstPurged, kLastPurged };

DayRange range_of(const feed::Record& record) {
  const std::optional<Day> first = parse_iso_day(record[kFirstPurged]);
  const std::optional<Day> last = parse_iso_day(record[kLastPurged]);
  if (!first || !last || *first > *last)
    throw Error(sqlstate::kBadDate, "a purge has no range of dates");
  return {*first, *last};
}

// Dividends stated in the same shares as the stored prices mean nothing once those prices go.
void erase_dividends_of_prices(ActionRecord& record, DayRange range) {
  std::erase_if(record[kAsOfColumn], [&](const auto& entry) {
    const auto [day, as_of] = entry;
    return as_of == kAsThePrices && range.contains(day) && record[kDividendColumn].erase(day) != 0;
  });
}

// Removes a range from `prices`, and from the record what was known of those prices' share basis.
void erase_prices(ActionRecord& record, Prices& prices, DayRange range) {
  erase_dividends_of_prices(record, range);
  for (Series* series : {&prices.close, &prices.adjusted})
    *series = series->without(series->days.between(range));
  // One day may be just a bad price beside a split, whose verdict still holds for the other prices.
  if (range.first == range.last) return;
  for (const ActionColumn column : {kAdjustedColumn, kLayoutColumn, kDividendsInCloseColumn})
    record.set_steps(column, range, kNotKnown);
  for (const ActionColumn column :
       {kAppliedColumn, kEvidenceColumn, kCloseSeamColumn, kAdjustedSeamColumn})
    record.erase(column, range);
}

int64_t purge_actions(Relation table, const feed::Part& part, const Database& database) {
  std::multimap<std::string, const feed::Record*> ranges;
  for (const feed::Record& record : part.records)
    ranges.emplace(lower(record[kPurgedSymbol]), &record);
  fastarray::wait_for_writer_lock(table);
  fastarray::Store store(table, RowExclusiveLock);
  size_t count = 0;
  for (const fastarray::Symbol& symbol : list_symbols(store, SnapshotSelf)) {
    if (!ranges.contains("") && !ranges.contains(lower(symbol.name))) continue;
    ActionRecord record = ActionRecord::read(table, symbol.name);
    Prices prices = stored_prices(database.market(), symbol.name);
    drop_stale(record, prices, kFirstDay);
    // Actions that were loaded under another case go with the stock, unless they are another
    // stock's.
    const bool is_stock = !Stock(database.market(), symbol.name).days().empty();
    for (const std::string& key : {std::string(), lower(symbol.name)}) {
      for (auto [entry, end] = ranges.equal_range(key); entry != end; ++entry) {
        if (is_stock && !key.empty() && (*entry->second)[kPurgedSymbol] != symbol.name) continue;
        const DayRange range = range_of(*entry->second);
        if (part.feed == feed::Feed::kDividends) {
          count += record.erase(kDividendColumn, range);
          record.erase(kAsOfColumn, range);
          continue;
        }
        if (part.feed == feed::Feed::kSplits) {
          count += record.erase(kSplitColumn, range);
          record.set_steps(kAdjustedColumn, range, kNotKnown);
        } else {
          erase_prices(record, prices, range);
        }
      }
    }
    note_prices_before(record, prices, kFirstDay);
    store_verdicts(record, prices);
    record.write(table, symbol.name);
  }
  fastarray::write_pending(RelationGetRelid(table));
  return static_cast<int64_t>(count);
}

}  // namespace

int64_t delete_rows(Relation table, AttrNumber symbol, AttrNumber date,
                    std::span<const feed::Record> ranges) {
  int64_t count = 0;
  for (const bool is_for_all : {true, false}) {
    std::vector<feed::Record> some;
    std::ranges::copy_if(ranges, std::back_inserter(some), [&](const auto& range) {
      return range[kPurgedSymbol].empty() == is_for_all;
    });
    if (some.empty()) continue;
    count +=
        execute(
            fmt::format(
                "WITH gone AS (DELETE FROM {0} AS t USING ROWS FROM (pg_catalog.unnest($1), "
                "pg_catalog.unnest($3),"
                " pg_catalog.unnest($4)) AS p (symbol, first, last)"
                " WHERE {1} AND t.{2} OPERATOR(pg_catalog.>=) CAST(p.first AS pg_catalog.date)"
                " AND t.{2} OPERATOR(pg_catalog.<=) CAST(p.last AS pg_catalog.date) RETURNING 1)"
                " SELECT pg_catalog.count(*) FROM gone",
                qualified_name(table->rd_id),
                is_for_all ? "true"
                           : fmt::format("t.{} OPERATOR(pg_catalog.=) p.symbol",
                                         quote_name(column_name(table, symbol))),
                quote_name(column_name(table, date))),
            field_arrays(some))
            .at(0);
  }
  return count;
}

feed::Counts purge_numbers(feed::Part& part, std::string_view target) {
  const Oid id = lock_target(target, ACL_DELETE);
  if (id == InvalidOid)
    throw Error(sqlstate::kUnknownTable, "there is no table \"{}\" to purge", target);
  const bool is_of_prices = part.feed != feed::Feed::kSplits && part.feed != feed::Feed::kDividends;
  const OpenRelation table(id, RowExclusiveLock);
  if (is_of_prices) require_fastarray(table);
  settle_table(table, false);
  const UsingSnapshot snapshot(fresh_snapshot());
  const std::shared_ptr<const Database> database = database_for_load(table);

  std::map<std::string, std::string> spellings{{"", ""}};
  for (feed::Record& record : part.records) {
    const auto [entry, is_new] =
        spellings.try_emplace(record[kPurgedSymbol], record[kPurgedSymbol]);
    const std::optional<std::string> stored =
        is_new ? database->find_symbol(entry->first) : entry->second;
    if (!stored && is_of_prices)
      notice(fmt::format("there is no symbol \"{}\" to purge", entry->first));
    record[kPurgedSymbol] = entry->second = stored.value_or(entry->first);
  }
  feed::Counts counts;
  if (const Oid actions = find_action_table(table))
    counts.changed = purge_actions(OpenRelation(actions, RowExclusiveLock), part, *database);
  if (!is_of_prices) return counts;
  const fastarray::Layout layout(RelationGetDescr(table));
  counts.changed = delete_rows(table, layout.symbol, layout.date, part.records);
  return counts;
}

}  // namespace mimsy::postgres
