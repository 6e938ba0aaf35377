// Stores a part of a file of prices, splits or dividends.
#include <set>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/postgres/catalog/aliases.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/database.h"
#include "mimsy/postgres/loading/action_loader.h"
#include "mimsy/postgres/loading/basis_guard.h"
#include "mimsy/postgres/loading/load_target.h"
#include "mimsy/postgres/loading/storing.h"
#include "mimsy/postgres/loading/upsert.h"
#include "mimsy/postgres/snapshots.h"

namespace mimsy::postgres {
namespace {

// Gives each stock the name under which it is stored, or else that for which it is an alias.
void respell(feed::Part& part, Relation table) {
  std::vector<std::string> names;
  for (const feed::Stock& stock : part.stocks) names.push_back(stock.symbol);
  const std::shared_ptr<const Database> database = database_for_load(table);
  const auto aliases = database->aliases().symbols_of(names);
  const bool has_prices = part.has_prices();
  if (has_prices && !part.symbols_ignore_case && aliases.empty()) return;
  const auto stored_as = [&](const std::string& name,
                             bool ignore_case) -> std::optional<std::string> {
    if (!has_prices) return database->find_symbol(name);
    fastarray::Store store(table, RowExclusiveLock);
    if (ignore_case) return choose_spelling(name, find_spellings(store, name, SnapshotSelf));
    return find_symbol(store, name, SnapshotSelf) ? std::optional(name) : std::nullopt;
  };
  for (feed::Stock& stock : part.stocks) {
    std::optional<std::string> stored = stored_as(stock.symbol, part.symbols_ignore_case);
    if (const auto alias = aliases.find(lower(stock.symbol)); !stored && alias != aliases.end()) {
      const std::string symbol = only_meaning(stock.symbol, alias->second);
      stored = stored_as(symbol, true).value_or(symbol);
    }
    if (stored) stock.symbol = std::move(*stored);
  }
}

// No symbol may come twice.
feed::Counts store_stocks(Relation table, const feed::Part& part, std::span<feed::Stock> stocks,
                          feed::BadRows& bad_rows) {
  const std::shared_ptr<const Database> database = database_for_load(table);
  ActionLoader actions(table, part, *database);
  if (!part.has_prices()) {
    for (feed::Stock& stock : stocks) {
      actions.reject_misfits(stock, bad_rows);
      actions.add(stock, {});
    }
    return actions.finish();
  }
  Upserter prices(table, part.columns);
  BasisGuard guard(table, part, actions);
  for (feed::Stock& stock : stocks) {
    check_for_interrupts();
    prices.reject_misfits(stock, bad_rows);
    if (stock.rows.empty()) continue;
    const BasisGuard::Verdict verdict = guard.check(stock);
    if (!verdict.refusal.empty()) {
      bad_rows.add(stock.rows.tag(0), verdict.refusal, stock.rows.size());
      continue;
    }
    prices.add(stock);
    actions.add(stock, verdict.replaced);
  }
  actions.finish();
  feed::Counts counts = prices.finish();
  counts.changed += guard.delete_stranded_rows();
  return counts;
}

}  // namespace

feed::Counts store_numbers(feed::Part& part, std::string_view target) {
  std::vector<std::string> columns;
  if (part.has_prices())
    std::ranges::remove_copy_if(part.columns, std::back_inserter(columns), feed::is_action);
  const Oid id = lock_target(target, ACL_INSERT, columns);
  // Splits and dividends are checked against what a query would read.
  part.has_prices() ? provide_columns(id, columns) : add_future_columns();
  const OpenRelation table(id, RowExclusiveLock);
  const UsingSnapshot snapshot(fresh_snapshot());
  respell(part, table);

  feed::Counts counts;
  feed::BadRows bad_rows(part.file);
  // A stock and its alias may both be in the part, and then the second must see the first's rows.
  for (std::span rest(part.stocks); !rest.empty();) {
    std::set<std::string_view> seen;
    const auto repeat = std::ranges::find_if(
        rest, [&](const auto& stock) { return !seen.insert(stock.symbol).second; });
    const UsingSnapshot after_earlier(fresh_snapshot());
    counts += store_stocks(table, part, {rest.begin(), repeat}, bad_rows);
    rest = {repeat, rest.end()};
  }
  if (!part.skip_bad) bad_rows.refuse_any();
  for (const std::string& note : bad_rows.notes()) notice(note);
  counts.rejected = static_cast<int64_t>(bad_rows.count());
  return counts;
}

}  // namespace mimsy::postgres
