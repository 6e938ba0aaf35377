// What a load has to tell: one notice for each topic, and the stocks that it has left out.
#include "mimsy/loading/notices.h"

#include <fmt/format.h>

#include "mimsy/fastarray/runs.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

void LoadNotices::add(std::string_view topic, std::string text, std::string_view advice) {
  if (const auto found = notices_.find(topic); found != notices_.end()) {
    ++found->second.others;
  } else {
    notices_.emplace(topic, Notice{std::move(text), std::string(advice)});
  }
}

void LoadNotices::send() {
  for (const auto& [topic, entry] : std::exchange(notices_, {})) {
    notice(fmt::format("{}{}{}{}", entry.text,
                       entry.others == 0 ? "" : fmt::format(" (and {} more like it)", entry.others),
                       entry.advice.empty() ? "" : "; ", entry.advice));
  }
}

namespace {

// What the current load has appended. It is global, since a load is many calls in one transaction.
struct Appends {
  TransactionId transaction = InvalidTransactionId;
  Oid table = InvalidOid;
  size_t stocks = 0;
  Day old_last = kFirstDay;
  Day new_last = kFirstDay;
};
Appends appends;

}  // namespace

void note_append(Relation table, const Days& stored, const Days& loaded) {
  if (stored.empty() || loaded.empty() || loaded.last() <= stored.last()) return;
  const TransactionId transaction = call(GetTopTransactionId);
  if (appends.transaction != transaction || appends.table != table->rd_id)
    appends = {transaction, table->rd_id};
  ++appends.stocks;
  appends.old_last = std::max(appends.old_last, stored.last());
  appends.new_last = std::max(appends.new_last, loaded.last());
}

void report_absentees() {
  const Appends load = std::exchange(appends, {});
  if (load.stocks < 2 || load.transaction != GetTopTransactionIdIfAny() || !class_of(load.table))
    return;
  const OpenRelation table(load.table, RowExclusiveLock);
  fastarray::Store store(table, RowExclusiveLock);
  const auto symbols = list_symbols(store, SnapshotSelf);
  if (symbols.size() == load.stocks) return;
  std::vector<std::string> absent;
  for (const fastarray::Symbol& symbol : symbols) {
    check_for_interrupts();
    const std::vector<fastarray::Run> runs = find_runs(store, symbol.name, {}, SnapshotSelf);
    Day last = kFirstDay;
    for (const auto& [run, begin, end] : segments_of(runs, {load.old_last, kLastDay})) {
      if (end > begin) last = std::max(last, run->days().at(end - 1));
    }
    if (last == load.old_last && last < load.new_last) absent.push_back(symbol.name);
    // With this many absent, the load was of a few stocks and not of the market, so say nothing.
    if (absent.size() >= load.stocks) return;
  }
  if (absent.empty()) return;
  constexpr size_t kMostNamed = 10;
  std::ranges::sort(absent);
  notice(fmt::format("{} of the stocks that had a row on {} have none since: {}{}", absent.size(),
                     format_day(load.old_last),
                     fmt::join(std::span(absent).first(std::min(absent.size(), kMostNamed)), ", "),
                     absent.size() > kMostNamed ? " and others" : ""));
}

}  // namespace mimsy::postgres
