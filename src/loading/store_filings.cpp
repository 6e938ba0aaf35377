// Stores a part of a file of fundamentals.
#include <map>
#include <set>

#include "mimsy/catalog/filings.h"
#include "mimsy/catalog/tables.h"
#include "mimsy/executor/database.h"
#include "mimsy/loading/storing.h"

namespace mimsy::postgres {
namespace {

// What the values on one line of a file have met among those that were stored.
struct LineFate {
  bool has_old = false;
  bool has_news = false;
};

// A version replaces one for the same period and day. False if nothing changes.
bool merge_versions(Filed& loaded, const Filed& stored, std::map<uint32_t, LineFate>& fates) {
  bool changes = loaded.expires != 0 && loaded.expires != stored.expires;
  if (loaded.expires == 0) loaded.expires = stored.expires;
  for (Version& version : loaded.versions) {
    const auto old = std::ranges::lower_bound(stored.versions, version.key(), {}, &Version::key);
    const bool has_old = old != stored.versions.end() && old->key() == version.key();
    // With --adjusted, the same file is in the shares of a later day each time that it is loaded.
    const bool is_same = has_old && old->value == version.value &&
                         (!measure_of_filed(loaded.property) ||
                          (old->shares_of == old->known) == (version.shares_of == version.known));
    if (is_same) version.shares_of = old->shares_of;
    LineFate& fate = fates[version.line];
    fate = {fate.has_old || has_old, fate.has_news || !is_same};
    changes |= !is_same;
  }
  std::vector<Version> all;
  std::ranges::set_union(loaded.versions, stored.versions, std::back_inserter(all), {},
                         &Version::key, &Version::key);
  loaded.versions = std::move(all);
  return changes;
}

// A plain name stands for yearly figures only until there are others.
void note_taken_names(const feed::Part& part, const Market& market) {
  std::set<std::string> names;
  for (const feed::Stock& stock : part.stocks) {
    for (const Filed& filed : stock.filed) {
      if (market.find_filed(filed.property).value_or(filed.property) != filed.property)
        names.insert(filed.property);
    }
  }
  if (names.empty()) return;
  notice(fmt::format(
      R"("{0}"{1} now means these figures, for every symbol; the yearly ones are "{0}{2}")",
      *names.begin(), names.size() == 1 ? "" : ", like some other names,", kAnnualSuffix));
}

}  // namespace

feed::Counts store_filings(feed::Part& part) {
  const auto home = static_cast<int32>(
      change_catalog(fmt::format("SELECT mimsy_catalog.open_lists({})::bigint", sql_caller()))
          .at(0));
  const CatalogFilings filings({home});
  const UsingSnapshot after_lock(fresh_snapshot());
  const Database database;
  note_taken_names(part, database.market());
  std::map<uint32_t, LineFate> fates;
  for (feed::Stock& stock : part.stocks) {
    const std::string symbol = database.find_symbol(stock.symbol).value_or(stock.symbol);
    // A stock and its alias may both be in the part, and then the second must see the first's
    // versions.
    const UsingSnapshot after_earlier(fresh_snapshot());
    std::vector<Filed> changed;
    for (Filed& loaded : stock.filed) {
      const std::vector<Filed> stored = filings.read(loaded.property, {&symbol, 1});
      const auto own = std::ranges::find(stored, symbol, &Filed::symbol);
      if (merge_versions(loaded, own == stored.end() ? Filed() : *own, fates))
        changed.push_back(std::move(loaded));
    }
    if (!changed.empty()) write_filed(home, symbol, changed);
  }
  feed::Counts counts;
  for (const auto& [line, fate] : fates)
    ++(!fate.has_old ? counts.added : fate.has_news ? counts.changed : counts.unchanged);
  return counts;
}

}  // namespace mimsy::postgres
