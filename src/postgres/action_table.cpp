// The table of splits and dividends that goes with a table of prices.
#include "mimsy/postgres/action_table.h"

#include <set>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/segments.h"
#include "mimsy/postgres/catalog/datasets.h"
#include "mimsy/postgres/catalog/tables.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/series/points.h"
#include "mimsy/series/splits.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using fastarray::Cell;

using Places = std::array<size_t, kActionColumns.size()>;

// Nothing unless it has the shape of a table of actions.
std::optional<Places> find_places(Relation table) {
  if (!fastarray::is_fastarray(table)) return {};
  const fastarray::Layout layout(RelationGetDescr(table));
  Places places{};
  for (size_t i = 0; i < places.size(); ++i) {
    const AttrNumber number = call([&] { return get_attnum(table->rd_id, kActionColumns.at(i)); });
    const auto found = std::ranges::find(layout.columns, number, &fastarray::Column::number);
    if (found == layout.columns.end() || (found->type == FLOAT8OID) != (i <= kDividendColumn))
      return {};
    places.at(i) = found->index;
  }
  return places;
}

Places places_in(Relation table) {
  if (const std::optional<Places> places = find_places(table)) return *places;
  throw Error(sqlstate::kWrongObject, "\"{}\" is not a fastarray table with the columns {}",
              name_of(table), fmt::join(kActionColumns, ", "))
      .with_hint("Mimsy keeps splits and dividends in it. Put it back as it was, or drop it.");
}

// prices_actions, or if another table has that name, prices_actions1 and so on.
std::string action_table_name(Relation prices, int attempt) {
  const std::string suffix = attempt == 0 ? "_actions" : fmt::format("_actions{}", attempt);
  return std::string(prefix(name_of(prices), kLongestName - suffix.size())) + suffix;
}

Oid beside(Relation prices, const std::string& name) {
  return call([&] { return get_relname_relid(name.c_str(), RelationGetNamespace(prices)); });
}

void link_actions(Oid table, Relation prices) {
  change_catalog(fmt::format("SELECT FROM mimsy_catalog.link_actions({}::oid, {}::oid)", table,
                             prices->rd_id));
}

}  // namespace

Oid find_action_table(Relation prices) {
  const std::optional<ActionLink> link = find_link_of_prices(prices->rd_id);
  const bool exists = link && OpenRelation::if_exists(link->table, RowExclusiveLock) != nullptr;
  return exists ? link->table : InvalidOid;
}

Oid adopt_action_table(Relation prices) {
  constexpr int kMostAttempts = 10;
  if (const std::optional<ActionLink> link = find_link_of_prices(prices->rd_id)) {
    if (class_of(link->table)) return link->table;
  }
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    // Another role's table is not so much as locked.
    const Oid table = beside(prices, action_table_name(prices, attempt));
    if (owner_of(table) != prices->rd_rel->relowner) continue;
    const std::optional<ActionLink> link = find_link_of_actions(table);
    if ((link && class_of(link->prices)) || !find_places(OpenRelation(table, RowExclusiveLock)))
      continue;
    // What it says of a table that had this name before does not hold for this one.
    if (link) {
      execute(fmt::format("UPDATE {} SET adjusted = NULL WHERE adjusted IS NOT NULL",
                          qualified_name(table)));
    }
    link_actions(table, prices);
    return table;
  }
  return InvalidOid;
}

Oid find_or_create_action_table(Relation prices) {
  if (const Oid found = adopt_action_table(prices)) return found;
  int attempt = 0;
  while (is_name_taken(RelationGetNamespace(prices), action_table_name(prices, attempt))) ++attempt;
  const std::string name = action_table_name(prices, attempt);
  execute(fmt::format(
      "CREATE TABLE {0} (symbol pg_catalog.text, date pg_catalog.date, split double precision,"
      " dividend double precision, dividend_as_of integer, adjusted smallint) USING fastarray;"
      "ALTER TABLE {0} OWNER TO {1}",
      qualified_name(RelationGetNamespace(prices), name.c_str()),
      quote_name(call([&] { return GetUserNameFromId(prices->rd_rel->relowner, false); }))));
  const Oid table = beside(prices, name);
  link_actions(table, prices);
  return table;
}

ActionRecord::ActionRecord(Relation table, std::string symbol)
    : table_(table),
      symbol_(std::move(symbol)),
      places_(places_in(table)),
      layout_(RelationGetDescr(table)),
      stored_(layout_.columns.size()) {
  fastarray::current_batch(table);
  fastarray::Store store(table, RowExclusiveLock);
  const std::vector<fastarray::Run> runs = find_runs(store, symbol_, {}, SnapshotSelf);
  for (const auto& [run, begin, end] : segments_of(runs, {}))
    stored_.append(read_rows(store, layout_, *run, begin, end).words());
  for (size_t row = 0; row < stored_.size(); ++row) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::optional<Cell> cell = stored_.cell(row, places_.at(i));
      if (!cell) continue;
      columns_.at(i)[stored_.day(row)] = i <= kDividendColumn
                                             ? std::bit_cast<double>(*cell)
                                             : static_cast<double>(static_cast<int64_t>(*cell));
    }
  }
}

Series ActionRecord::series(ActionColumn column) const {
  std::vector<Point> points;
  for (const auto& [day, value] : columns_.at(column)) points.push_back({day, value});
  return series_of(std::move(points));
}

void ActionRecord::set_basis(DayRange days, double basis) {
  if (days.empty()) return;
  std::map<Day, double>& steps = columns_[kAdjustedColumn];
  const auto basis_on = [&](Day day) {
    const auto later = steps.upper_bound(day);
    return later == steps.begin() ? kNotKnown : std::prev(later)->second;
  };
  const double before = basis_on(days.first - 1);
  const double after = basis_on(days.last + 1);
  steps.erase(steps.lower_bound(days.first), steps.upper_bound(days.last + 1));
  if (basis != before) steps[days.first] = basis;
  if (basis != after && days.last < kLastDay) steps[days.last + 1] = after;
}

void ActionRecord::write() const {
  std::set<Day> days;
  for (const auto& column : columns_) {
    for (const auto& [day, value] : column) days.insert(day);
  }
  fastarray::Rows rows(layout_.columns.size());
  for (const Day day : days) {
    const size_t row = rows.add(day);
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto found = columns_.at(i).find(day);
      if (found == columns_.at(i).end()) continue;
      rows.set(row, places_.at(i),
               i <= kDividendColumn ? std::bit_cast<Cell>(found->second)
                                    : static_cast<int64_t>(found->second));
    }
  }
  if (std::ranges::equal(rows.words(), stored_.words())) return;
  fastarray::Batch& batch = fastarray::current_batch(table_);
  for (size_t row = 0; row < stored_.size(); ++row) batch.remove(symbol_, stored_.day(row));
  call([&] { pgstat_count_heap_insert(table_, static_cast<int64>(rows.size())); });
  batch.added().add(symbol_, std::move(rows));
}

}  // namespace mimsy::postgres
