// Columns that a load writes before the table has them.
#include "mimsy/fastarray/future_columns.h"

#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {
namespace {

struct FutureColumn {
  Oid table;
  std::string name;
  int number;  // the attribute number that it must get
  int level = GetCurrentTransactionNestLevel();
  int settled_at_level = 0;  // the nesting level that added the real column, or 0 until then

  bool is_awaited_in(Oid other) const { return table == other && settled_at_level == 0; }
};

std::vector<FutureColumn> declared_columns;

[[noreturn]] void throw_unfinished() {
  throw Error(sqlstate::kWrongState, "a load has stored columns that its table has not been given")
      .with_hint("Call mimsy.finish_load() straight after the last mimsy.load_part().");
}

void check_at_commit(XactEvent event, void* /*argument*/) {
  if (postgres::is_end(event)) declared_columns.clear();
  if (!tables_with_future_columns().empty()) throw_unfinished();
}

void follow_subtransaction(SubXactEvent event, SubTransactionId /*id*/, SubTransactionId /*parent*/,
                           void* /*argument*/) {
  const int level = GetCurrentTransactionNestLevel();
  if (event == SUBXACT_EVENT_ABORT_SUB) {
    std::erase_if(declared_columns,
                  [&](const FutureColumn& column) { return column.level >= level; });
  }
  for (FutureColumn& column : declared_columns) {
    if (event == SUBXACT_EVENT_ABORT_SUB && column.settled_at_level >= level)
      column.settled_at_level = 0;
    if (event != SUBXACT_EVENT_COMMIT_SUB) continue;
    column.level = std::min(column.level, level - 1);
    column.settled_at_level = std::min(column.settled_at_level, level - 1);
  }
}

}  // namespace

void add_future_column(Relation table, std::string name) {
  const auto number =
      RelationGetNumberOfAttributes(table) + std::ssize(future_columns(table->rd_id)) + 1;
  if (number > MaxHeapAttributeNumber) {
    throw Error(sqlstate::kLimit, "tables can have at most {} columns", MaxHeapAttributeNumber);
  }
  declared_columns.push_back({table->rd_id, std::move(name), static_cast<int>(number)});
}

std::vector<std::string> future_columns(Oid table) {
  std::vector<std::string> names;
  for (const FutureColumn& column : declared_columns) {
    if (column.is_awaited_in(table)) names.push_back(column.name);
  }
  return names;
}

Layout layout_for_writing(Relation table) {
  Layout layout(RelationGetDescr(table));
  for (size_t left = future_columns(table->rd_id).size(); left != 0; --left) {
    layout.columns.push_back({InvalidAttrNumber, layout.columns.size(), FLOAT8OID, {}});
  }
  return layout;
}

std::vector<Oid> tables_with_future_columns() {
  std::vector<Oid> tables;
  for (const FutureColumn& column : declared_columns) {
    if (column.settled_at_level == 0 && std::ranges::count(tables, column.table) == 0) {
      tables.push_back(column.table);
    }
  }
  return tables;
}

void settle_future_columns(Oid table) {
  for (FutureColumn& column : declared_columns) {
    if (!column.is_awaited_in(table)) continue;
    const bool is_in_place = postgres::call([&] {
      return get_attnum(table, column.name.c_str()) == column.number &&
             get_atttype(table, static_cast<AttrNumber>(column.number)) == FLOAT8OID;
    });
    if (!is_in_place) throw_unfinished();
    column.settled_at_level = GetCurrentTransactionNestLevel();
  }
}

void install_future_column_hooks() {
  RegisterXactCallback(postgres::entry_point<check_at_commit>, nullptr);
  RegisterSubXactCallback(follow_subtransaction, nullptr);
}

}  // namespace mimsy::fastarray
