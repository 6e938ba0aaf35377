// The table of splits and dividends that goes with a table of prices.
#include "mimsy/loading/action_table.h"

#include <set>

#include "mimsy/catalog/datasets.h"
#include "mimsy/catalog/tables.h"
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/run_columns.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/series/series.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using fastarray::Cell;

using Places = std::array<size_t, kActionColumns.size()>;

// Locates the first `count` action columns. Gives nothing if one is missing or of the wrong type.
std::optional<Places> find_places(Relation table, size_t count = kActionColumns.size()) {
  if (!fastarray::is_fastarray(table)) return {};
  const fastarray::Layout layout(RelationGetDescr(table));
  Places places{};
  for (size_t i = 0; i < count; ++i) {
    const auto found = std::ranges::find_if(layout.columns, [&](const fastarray::Column& column) {
      return std::string_view(column_name(table, column.number)) == kActionColumns.at(i);
    });
    if (found == layout.columns.end() || (found->type == FLOAT8OID) != holds_floats(i)) return {};
    places.at(i) = found->index;
  }
  return places;
}

std::string_view type_of_column(size_t column) {
  if (holds_floats(column)) return "double precision";
  return column == kAsOfColumn || column == kAppliedColumn ? "integer" : "smallint";
}

fastarray::Rows stored_rows(Relation table, const fastarray::Layout& layout,
                            const std::string& symbol) {
  fastarray::current_batch(table);
  fastarray::Store store(table, RowExclusiveLock);
  const std::vector<fastarray::Run> runs = find_runs(store, symbol, {}, SnapshotSelf);
  fastarray::Rows rows(layout.columns.size());
  for (const auto& [run, begin, end] : segments_of(runs, {}))
    rows.append(read_rows(store, layout, *run, begin, end).words());
  return rows;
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
    // The owner is checked first, so that another role's table is never even locked.
    const Oid table = beside(prices, action_table_name(prices, attempt));
    if (owner_of(table) != prices->rd_rel->relowner) continue;
    const std::optional<ActionLink> link = find_link_of_actions(table);
    if ((link && class_of(link->prices)) ||
        !find_places(OpenRelation(table, RowExclusiveLock), kFirstNewColumn))
      continue;
    // It was linked to a table of prices that is gone, so clear the columns that describe prices.
    if (link) {
      const bool is_wide = find_places(OpenRelation(table, NoLock)).has_value();
      std::vector<std::string_view> columns(
          &kActionColumns[kAdjustedColumn],
          is_wide ? kActionColumns.end() : &kActionColumns[kFirstNewColumn]);
      execute(fmt::format(
          "UPDATE {} SET {} = NULL WHERE pg_catalog.num_nonnulls({}) OPERATOR(pg_catalog.>) 0",
          qualified_name(table), fmt::join(columns, " = NULL, "), fmt::join(columns, ", ")));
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
  std::string columns = "symbol pg_catalog.text, date pg_catalog.date";
  for (size_t i = 0; i < kActionColumns.size(); ++i)
    columns += fmt::format(", {} {}", kActionColumns.at(i), type_of_column(i));
  const std::string sql_name = qualified_name(RelationGetNamespace(prices), name.c_str());
  const std::string statements = fmt::format(
      "CREATE TABLE {0} ({1}) USING fastarray; ALTER TABLE {0} OWNER TO {2}", sql_name, columns,
      quote_name(call([&] { return GetUserNameFromId(prices->rd_rel->relowner, false); })));
  if (call([&] { return has_privs_of_role(GetUserId(), prices->rd_rel->relowner); })) {
    execute(statements);
  } else {
    // A role that may only add prices must still be able to record what they need.
    change_catalog(statements);
    change_catalog(
        fmt::format("SELECT FROM mimsy_catalog.revoke_grants({}::oid)", beside(prices, name)));
  }
  const Oid table = beside(prices, name);
  link_actions(table, prices);
  return table;
}

bool is_action_table_of_first_release(Oid table) {
  const OpenRelation actions(table, RowExclusiveLock);
  return !find_places(actions) && find_places(actions, kFirstNewColumn);
}

void widen_action_table(Oid table) {
  std::vector<std::string_view> types;
  for (size_t i = kFirstNewColumn; i < kActionColumns.size(); ++i)
    types.push_back(type_of_column(i));
  change_catalog(fmt::format(
      "SELECT FROM mimsy.add_columns({}::regclass, '{{{}}}', '{{{}}}')", table,
      fmt::join(std::span(kActionColumns).subspan(kFirstNewColumn), ","), fmt::join(types, ",")));
}

ActionRecord ActionRecord::read(Relation table, const std::string& symbol) {
  const Places places = places_in(table);
  const fastarray::Rows rows =
      stored_rows(table, fastarray::Layout(RelationGetDescr(table)), symbol);
  ActionRecord record;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < places.size(); ++i) {
      const std::optional<Cell> cell = rows.cell(row, places.at(i));
      if (!cell) continue;
      record.columns_.at(i)[rows.day(row)] = holds_floats(i)
                                                 ? std::bit_cast<double>(*cell)
                                                 : static_cast<double>(static_cast<int64_t>(*cell));
    }
  }
  return record;
}

size_t ActionRecord::erase(ActionColumn column, DayRange days) {
  std::map<Day, double>& values = columns_.at(column);
  const size_t before = values.size();
  if (!days.empty()) values.erase(values.lower_bound(days.first), values.upper_bound(days.last));
  return before - values.size();
}

Series ActionRecord::series(ActionColumn column) const {
  std::vector<Point> points;
  for (const auto& [day, value] : columns_.at(column)) points.push_back({day, value});
  return series_of(std::move(points));
}

void ActionRecord::set_steps(ActionColumn column, DayRange days, double value) {
  if (days.empty()) return;
  std::map<Day, double>& steps = columns_.at(column);
  const auto value_at = [&](Day day) {
    const auto later = steps.upper_bound(day);
    return later == steps.begin() ? kNotKnown : std::prev(later)->second;
  };
  const double before = value_at(days.first - 1);
  const double after = value_at(days.last + 1);
  steps.erase(steps.lower_bound(days.first), steps.upper_bound(days.last + 1));
  if (value != before) steps[days.first] = value;
  if (value != after && days.last < kLastDay) steps[days.last + 1] = after;
}

void ActionRecord::write(Relation table, const std::string& symbol) const {
  const Places places = places_in(table);
  const fastarray::Layout layout(RelationGetDescr(table));
  const fastarray::Rows stored = stored_rows(table, layout, symbol);
  std::set<Day> days;
  for (const auto& column : columns_) {
    for (const auto& [day, value] : column) days.insert(day);
  }
  fastarray::Rows rows(layout.columns.size());
  for (const Day day : days) {
    const size_t row = rows.add(day);
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto found = columns_.at(i).find(day);
      if (found == columns_.at(i).end()) continue;
      rows.set(row, places.at(i),
               holds_floats(i) ? std::bit_cast<Cell>(found->second)
                               : static_cast<int64_t>(found->second));
    }
  }
  if (std::ranges::equal(rows.words(), stored.words())) return;
  fastarray::Batch& batch = fastarray::current_batch(table);
  for (size_t row = 0; row < stored.size(); ++row) batch.remove(symbol, stored.day(row));
  call([&] { pgstat_count_heap_insert(table, static_cast<int64>(rows.size())); });
  batch.added().add(symbol, std::move(rows));
}

}  // namespace mimsy::postgres
