// The table that a load writes to.
#include "mimsy/loading/load_target.h"

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/future_columns.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

Oid look_up(RangeVar* name) {
  return call([&] {
    AcceptInvalidationMessages();
    return RangeVarGetRelid(name, NoLock, true);
  });
}

Oid create_target(RangeVar* name) {
  // If two loads would both create the table, the second waits here and then finds it.
  lock_new_name(name->relname);
  if (const Oid table = look_up(name)) return table;
  const Oid schema = creation_schema(name);
  const std::string sql_name = qualified_name(schema, name->relname);
  execute(fmt::format(
      "CREATE TABLE {} (symbol pg_catalog.text, date pg_catalog.date) USING fastarray", sql_name));
  const Oid table = call([&] { return get_relname_relid(name->relname, schema); });
  execute(fmt::format("SELECT FROM mimsy.attach({}::pg_catalog.regclass)", table));
  return table;
}

std::vector<std::string> missing_columns(Oid table, std::span<const std::string> names) {
  std::vector<std::string> existing = fastarray::future_columns(table);
  for (const FormData_pg_attribute& column : columns_of(table)) {
    existing.emplace_back(NameStr(column.attname));
  }
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    if (std::ranges::none_of(existing, std::bind_front(same_word, name))) missing.push_back(name);
  }
  return missing;
}

void require_load_privileges(Oid table, AclMode privilege) {
  require_privilege(table, ACL_SELECT);
  require_privilege(table, privilege);
  if (has_row_security(table)) {
    throw Error(sqlstate::kUnsupported, "cannot load \"{}\", because it has row security",
                call([&] { return get_rel_name(table); }))
        .with_hint("Use INSERT, MERGE or DELETE.");
  }
}

}  // namespace

Oid lock_target(std::string_view name, AclMode privilege, std::span<const std::string> columns) {
  RangeVar* parsed = parse_relation_name(name);
  while (true) {
    Oid table = look_up(parsed);
    if (table == InvalidOid && privilege == ACL_INSERT) table = create_target(parsed);
    if (table == InvalidOid) return table;
    // Privileges are checked before locking, so that a role without them cannot block others.
    require_load_privileges(table, privilege);
    const bool will_alter =
        fastarray::is_fastarray(table) && !missing_columns(table, columns).empty();
    if (will_alter) require_ownership(table);
    // Before an ALTER, the stronger lock keeps out other writers. One that had the table open and
    // was waiting for the writer lock would deadlock with the ALTER.
    fastarray::lock_for_write(table, will_alter ? ShareRowExclusiveLock : RowExclusiveLock);
    if (look_up(parsed) != table) continue;
    require_load_privileges(table, privilege);
    return table;
  }
}

void require_fastarray(Relation table) {
  if (fastarray::is_fastarray(table) && table->rd_rel->relkind == RELKIND_RELATION) return;
  throw Error(sqlstate::kWrongObject, "\"{}\" is not a fastarray table", name_of(table))
      .with_hint(table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE
                     ? "Load each partition or shard, with its own symbols."
                     : "Set --table (in SQL, target) to another name.");
}

std::shared_ptr<const Database> database_for_load(Relation table) {
  std::vector<Dataset> datasets = datasets_in(datasets_setting());
  if (std::optional<Dataset> home = dataset_of(table->rd_id)) {
    const bool is_in_use =
        std::erase_if(datasets, [&](const Dataset& other) { return other.id == home->id; }) != 0;
    // Otherwise a load for another dataset would go unnoticed into the default table, in "main".
    if (!is_in_use && home->name == "main") {
      throw Error(sqlstate::kWrongState,
                  R"("{}" is in the dataset "main", which mimsy.datasets leaves out)",
                  name_of(table))
          .with_hint("Set --table (in SQL, target) to a table for the dataset that you are using.");
    }
    datasets.insert(datasets.begin(), std::move(*home));
  }
  return std::make_shared<Database>(std::move(datasets));
}

std::vector<TargetColumn> target_columns(Relation table) {
  const std::vector<std::string> future = fastarray::future_columns(table->rd_id);
  auto next_future = future.begin();
  std::vector<TargetColumn> columns;
  for (const fastarray::Column& column : fastarray::layout_for_writing(table).columns) {
    if (column.type == InvalidOid) continue;
    const bool is_future = column.number == InvalidAttrNumber;
    columns.push_back({is_future ? *next_future++ : column_name(table, column.number), column});
  }
  return columns;
}

void provide_columns(Oid table, std::span<const std::string> names) {
  bool is_needed_now = false;
  {
    const OpenRelation target(table, NoLock);
    require_fastarray(target);
    for (std::string& name : missing_columns(table, names)) {
      require_ownership(table);
      fastarray::add_future_column(target, std::move(name));
    }
    is_needed_now = needs_executor(target);
  }
  if (is_needed_now) add_future_columns();
}

void add_future_columns() {
  for (const Oid table : fastarray::tables_with_future_columns()) {
    std::vector<std::string> names = fastarray::future_columns(table);
    std::ranges::transform(names, names.begin(), language::sql_string);
    execute(fmt::format(
        "SELECT FROM mimsy.add_columns({}::pg_catalog.regclass, ARRAY[{}]::pg_catalog.name[])",
        table, fmt::join(names, ", ")));
    fastarray::settle_future_columns(table);
  }
}

bool needs_executor(Relation table) {
  const TupleConstr* rules = RelationGetDescr(table)->constr;
  const auto is_required = [&](const fastarray::Column& column) {
    return TupleDescAttr(RelationGetDescr(table), column.number - 1)->attnotnull;
  };
  return table->trigdesc != nullptr || table->rd_rel->relispartition ||
         (rules != nullptr && (rules->num_defval != 0 || rules->num_check != 0)) ||
         std::ranges::any_of(fastarray::Layout(RelationGetDescr(table)).columns, is_required);
}

}  // namespace mimsy::postgres
