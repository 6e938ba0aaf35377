// The table of splits and dividends that goes with a table of prices.
#include "mimsy/postgres/action_table.h"

#include <set>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/segments.h"
#include "mimsy/postgres/attachments.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/names.h"
#include "mimsy/series/points.h"
#include "mimsy/series/splits.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using fastarray::Cell;

[[noreturn]] void throw_not_actions(Relation table) {
  throw Error(sqlstate::kWrongObject, "\"{}\" is not a fastarray table with the columns {}",
              name_of(table), fmt::join(kActionColumns, ", "))
      .with_hint("Mimsy keeps splits and dividends under that name. Rename the table.");
}

std::array<size_t, kActionColumns.size()> places_in(Relation table) {
  if (!fastarray::is_fastarray(table)) throw_not_actions(table);
  const fastarray::Layout layout(RelationGetDescr(table));
  std::array<size_t, kActionColumns.size()> places{};
  for (size_t i = 0; i < places.size(); ++i) {
    const AttrNumber number = call([&] { return get_attnum(table->rd_id, kActionColumns.at(i)); });
    const auto found = std::ranges::find(layout.columns, number, &fastarray::Column::number);
    if (found == layout.columns.end() || (found->type == FLOAT8OID) != (i <= kDividendColumn))
      throw_not_actions(table);
    places.at(i) = found->index;
  }
  return places;
}

}  // namespace

Oid find_action_table(Relation prices) {
  for (const Attachment& attachment : list_attachments()) {
    if (attachment.actions_of != prices->rd_id) continue;
    const auto table = OpenRelation::if_exists(attachment.table, RowExclusiveLock);
    if (table != nullptr &&
        may_restate(attachment.shared, table->rd_rel->relowner, prices->rd_rel->relowner)) {
      return attachment.table;
    }
  }
  return InvalidOid;
}

Oid find_or_create_action_table(Relation prices) {
  if (const Oid found = find_action_table(prices)) return found;
  constexpr std::string_view kSuffix = "_actions";
  const std::string name = std::string(prefix(name_of(prices), kLongestName - kSuffix.size())) +=
      kSuffix;
  const Oid schema = RelationGetNamespace(prices);
  const std::string sql_name = qualified_name(schema, name.c_str());
  const auto lookup = [&] { return call([&] { return get_relname_relid(name.c_str(), schema); }); };
  if (lookup() == InvalidOid) {
    execute(fmt::format(
        "CREATE TABLE {0} (symbol pg_catalog.text, date pg_catalog.date, split double precision,"
        " dividend double precision, dividend_as_of integer, adjusted smallint) USING fastarray;"
        "ALTER TABLE {0} OWNER TO {1}",
        sql_name,
        quote_name(call([&] { return GetUserNameFromId(prices->rd_rel->relowner, false); }))));
  }
  const Oid table = lookup();
  places_in(OpenRelation(table, RowExclusiveLock));
  // What it says of a table that had this name before does not hold for this one.
  execute(fmt::format(
      "UPDATE {0} SET adjusted = NULL WHERE adjusted IS NOT NULL AND NOT EXISTS (SELECT FROM "
      "mimsy.source"
      "  WHERE relation OPERATOR(pg_catalog.=) {1} AND actions_of OPERATOR(pg_catalog.=) {2});"
      "INSERT INTO mimsy.source (relation, actions_of) VALUES ({1}, {2})"
      " ON CONFLICT (relation) DO UPDATE SET actions_of = excluded.actions_of",
      sql_name, table, prices->rd_id));
  if (!may_restate(false, OpenRelation(table, NoLock)->rd_rel->relowner,
                   prices->rd_rel->relowner)) {
    throw Error(sqlstate::kDenied, R"("{}" does not belong to the owner of "{}")", name,
                name_of(prices));
  }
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
