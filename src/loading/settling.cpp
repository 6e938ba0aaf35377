// Keeps a stock's verdicts and seams in step with its prices.
#include "mimsy/loading/settling.h"

#include "mimsy/catalog/tables.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/sources/attachments.h"

namespace mimsy::postgres {
namespace {

void keep_only(std::map<Day, double>& values, const Splits& kept, Day since) {
  std::erase_if(values, [&](const auto& entry) {
    return entry.first >= since && !std::ranges::binary_search(kept, entry.first, {}, &Split::day);
  });
}

}  // namespace

Restatement restatement_of(const ActionRecord& record, const Prices& prices,
                           bool is_of_first_release) {
  return Restatement({[&record](ActionColumn column) { return record.series(column); },
                      [&prices](Scaling::Follows which, DayRange) {
                        return which == Scaling::kClose ? prices.close : prices.adjusted;
                      },
                      today(), is_of_first_release});
}

Prices stored_prices(const Market& market, std::string_view symbol) {
  Stock stock(market, symbol);
  return {stock.whole("close", {Shares::kAsStored}), stock.whole("adj_close", {Shares::kAsStored})};
}

void drop_stale(ActionRecord& record, const Prices& prices, Day since) {
  Restatement known = restatement_of(record, prices);
  Splits judged;
  for (const Verdict& verdict : known.stored_verdicts(since)) judged.push_back(verdict.split);
  const Splits close_seams = known.seams(Scaling::kClose, since);
  const Splits adjusted_seams = known.seams(Scaling::kAdjustedClose, since);
  keep_only(record[kAppliedColumn], judged, since);
  keep_only(record[kEvidenceColumn], judged, since);
  keep_only(record[kCloseSeamColumn], close_seams, since);
  keep_only(record[kAdjustedSeamColumn], adjusted_seams, since);
}

void forget_verdicts(ActionRecord& record, DayRange days) {
  record.erase(kAppliedColumn, days);
  record.erase(kEvidenceColumn, days);
}

void note_prices_before(ActionRecord& record, const Prices& prices, Day since) {
  record.erase(kCloseBeforeColumn, {since, kLastDay});
  record.erase(kAdjustedBeforeColumn, {since, kLastDay});
  for (const ActionColumn column : {kEvidenceColumn, kCloseSeamColumn, kAdjustedSeamColumn}) {
    const bool is_adjusted = column == kAdjustedSeamColumn;
    for (auto entry = record[column].lower_bound(since); entry != record[column].end(); ++entry) {
      const double before =
          value_before(is_adjusted ? prices.adjusted : prices.close, entry->first);
      if (!std::isnan(before))
        record[is_adjusted ? kAdjustedBeforeColumn : kCloseBeforeColumn][entry->first] = before;
    }
  }
}

void store_verdicts(ActionRecord& record, const Prices& prices, bool is_of_first_release) {
  const Verdicts verdicts = prices.close.days.empty()
                                ? Verdicts()
                                : restatement_of(record, prices, is_of_first_release).verdicts();
  forget_verdicts(record, {});
  for (const auto& [split, applied, evidence] : verdicts) {
    // Until there are closes on both sides, there is nothing to keep to.
    const bool is_outside =
        evidence == Evidence::kFirstRelease && applied == split.day &&
        std::isnan(value_before(prices.close, split.day) + value_from(prices.close, split.day));
    record[kAppliedColumn][split.day] = applied ? date_number(*applied) : 0;
    record[kEvidenceColumn][split.day] =
        static_cast<int>(is_outside ? Evidence::kOutside : evidence);
  }
  note_prices_before(record, prices, kFirstDay);
}

void settle_table(Relation prices, bool always) {
  const Oid id = find_action_table(prices);
  if (id == InvalidOid) return;
  const bool is_of_first_release = is_action_table_of_first_release(id);
  if (!is_of_first_release && !always) return;
  if (is_of_first_release) widen_action_table(id);
  const UsingSnapshot snapshot(fresh_snapshot());
  // A table that is not attached has no dataset, but its verdicts must be kept all the same.
  const std::optional<Dataset> home = dataset_of(prices->rd_id);
  const Market market(home ? open_attached({&*home, 1}, open_source)
                           : with_actions(open_source(shape_of(prices->rd_id), {true}).source),
                      {today()});
  const OpenRelation table(id, RowExclusiveLock);
  fastarray::wait_for_writer_lock(table);
  std::vector<std::string> symbols;
  {
    fastarray::Store store(table, RowExclusiveLock);
    for (const fastarray::Symbol& symbol : list_symbols(store, SnapshotSelf))
      symbols.push_back(symbol.name);
  }
  for (const std::string& symbol : symbols) {
    check_for_interrupts();
    ActionRecord record = ActionRecord::read(table, symbol);
    if (record[kSplitColumn].empty()) continue;
    const Prices stored = stored_prices(market, market.find_symbol(symbol).value_or(symbol));
    drop_stale(record, stored, kFirstDay);
    store_verdicts(record, stored, is_of_first_release);
    record.write(table, symbol);
  }
  fastarray::write_pending(id);
}

MIMSY_FUNCTION(attach) {
  if (PG_ARGISNULL(0)) throw Error(sqlstate::kNullValue, "the source is null");
  // The lock keeps the table from being dropped unseen, and only its owner may take it.
  require_ownership(PG_GETARG_OID(0));
  call([&] { LockRelationOid(PG_GETARG_OID(0), AccessShareLock); });
  if (!class_of(PG_GETARG_OID(0))) {
    throw Error(sqlstate::kUnknownTable, "the table to attach does not exist");
  }
  const Datum nothing = forward_to_catalog(fcinfo);
  const UsingSnapshot snapshot(fresh_snapshot());
  const OpenRelation table(PG_GETARG_OID(0), NoLock);
  adopt_action_table(table);
  settle_table(table, true);
  return nothing;
}

}  // namespace mimsy::postgres
