// What a load was about: its symbols, their dates, and what was stored of them before.
#include "mimsy/loading/load_report.h"

#include "mimsy/executor/database.h"
#include "mimsy/fastarray/runs.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kMostListed = 1000;

// The dates that a record has. See feed::Record for its fields.
DayRange days_in(const feed::Record& record, const feed::Part& part) {
  if (!part.purge && part.feed < feed::Feed::kMembers) return kNoDays;
  const bool is_trade = !part.purge && part.feed == feed::Feed::kTrades;
  DayRange days = kNoDays;
  for (const std::string_view field : std::span(record).subspan(2)) {
    // A trade's line has its date first, after a bracket.
    const std::optional<Day> day =
        parse_iso_day(is_trade && !field.empty() ? field.substr(1, 10) : field);
    if (day) days = hull(days, {*day, *day});
  }
  return days;
}

DayRange days_in(const feed::Stock& stock) {
  DayRange days = stock.rows.empty() ? kNoDays : stock.rows.day_range();
  for (const Filed& filed : stock.filed) {
    for (const Version& version : filed.versions) days = hull(days, {version.known, version.known});
  }
  return days;
}

// A name that could stand for several symbols is left for the load to judge.
std::optional<std::string> stored_spelling(const Database& database, const std::string& name) {
  try {
    return database.find_symbol(name);
  } catch (const Error& error) {
    if (!error.is(sqlstate::kAmbiguous)) throw;
    return name;
  }
}

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const bool is_special = c == '"' || c == '\\' || (is_ascii(c) && c < ' ');
    json += is_special ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return json + '"';
}

// An end that is open, as a purge's may be, is null.
std::string json_days(DayRange days) {
  const auto end = [&](Day day) {
    return days.empty() || day == kFirstDay || day == kLastDay ? "null"
                                                               : json_text(format_day(day));
  };
  return fmt::format(R"("first": {}, "last": {})", end(days.first), end(days.last));
}

}  // namespace

void LoadReport::add(const std::string& symbol, DayRange days,
                     const std::function<bool()>& is_new) {
  check_for_interrupts();
  days_ = hull(days_, days);
  if (symbol.empty()) return;
  const auto [entry, is_first] = symbols_.try_emplace(symbol);
  if (is_first) entry->second.is_new = is_new();
  entry->second.days = hull(entry->second.days, days);
}

void LoadReport::add_prices(Relation table, std::span<const feed::Stock> stocks) {
  fastarray::Store store(table, RowExclusiveLock);
  for (const feed::Stock& stock : stocks) {
    add(stock.symbol, days_in(stock), [&] {
      const std::vector<fastarray::Run> runs = find_runs(store, stock.symbol, {}, SnapshotSelf);
      return segments_of(runs, {}).empty();
    });
  }
}

void LoadReport::add_other(const feed::Part& part) {
  const UsingSnapshot snapshot(fresh_snapshot());
  const Database database;
  std::map<std::string_view, std::optional<std::string>> spellings;
  const auto add_named = [&](const std::string& name, DayRange days) {
    const auto [entry, is_first] = spellings.try_emplace(name);
    if (is_first && !name.empty()) entry->second = stored_spelling(database, name);
    add(entry->second.value_or(name), days, [&stored = entry->second] { return !stored; });
  };
  for (const feed::Stock& stock : part.stocks) add_named(stock.symbol, days_in(stock));
  for (const feed::Record& record : part.records) {
    add_named(record[0], days_in(record, part));
    if (part.feed >= feed::Feed::kMembers && !record[1].empty()) groups_.insert(record[1]);
  }
}

std::string LoadReport::json(const feed::Counts& counts) const {
  const UsingSnapshot snapshot(fresh_snapshot());
  const Database database;
  const Groups kinds(database, datasets_in(datasets_setting()));
  std::vector<std::string> symbols;
  for (const auto& [name, symbol] : symbols_) {
    if (symbols.size() == kMostListed) break;
    symbols.push_back(fmt::format(R"({{"symbol": {}, "kind": "{}", "new": {}, {}}})",
                                  json_text(name), name_of(kinds.kind_of(name)), symbol.is_new,
                                  json_days(symbol.days)));
  }
  std::vector<std::string> groups;
  for (const std::string& group : groups_) {
    if (groups.size() < kMostListed) groups.push_back(json_text(group));
  }
  return fmt::format(
      R"({{"added": {}, "changed": {}, "unchanged": {}, "rejected": {}, {}, "symbol_count": {}, )"
      R"("new_count": {}, "symbols": [{}], "groups": [{}]}})",
      counts.added, counts.changed, counts.unchanged, counts.rejected, json_days(days_),
      symbols_.size(),
      std::ranges::count_if(symbols_, [](const auto& entry) { return entry.second.is_new; }),
      fmt::join(symbols, ", "), fmt::join(groups, ", "));
}

}  // namespace mimsy::postgres
