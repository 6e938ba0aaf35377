// The table that a load writes to.
#include "mimsy/postgres/loading/load_target.h"

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/postgres/relation.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

Oid create_target(RangeVar* name) {
  // Two first loads take turns, and the second finds the table.
  const OpenRelation turn(catalog_table("source"), ShareUpdateExclusiveLock);
  if (const Oid table = relation_named(name)) {
    return table;
  }
  const Oid schema = creation_schema(name);
  const std::string sql_name = qualified_name(schema, name->relname);
  execute(fmt::format(
      "CREATE TABLE {} (symbol pg_catalog.text, date pg_catalog.date) USING fastarray", sql_name));
  const Oid table = call([&] { return get_relname_relid(name->relname, schema); });
  execute(fmt::format("SELECT mimsy.attach({}::pg_catalog.regclass)", table));
  return table;
}

std::vector<std::string> numeric_columns(Oid table) {
  const OpenRelation relation(table, NoLock);
  std::vector<std::string> names;
  for (const fastarray::Column& column : fastarray::Layout(RelationGetDescr(relation)).columns) {
    if (column.type != InvalidOid) names.emplace_back(column_name(relation, column.number));
  }
  return names;
}

}  // namespace

Oid find_target(std::string_view name) { return relation_named(parse_relation_name(name)); }

Oid find_or_create_target(std::string_view name) {
  const Oid id = find_target(name);
  return id != InvalidOid ? id : create_target(parse_relation_name(name));
}

void require_packed(Oid id) {
  const OpenRelation table(id, AccessShareLock);
  if (!fastarray::is_fastarray(table) || table->rd_rel->relkind != RELKIND_RELATION) {
    throw Error(sqlstate::kWrongObject, "\"{}\" is not a fastarray table", name_of(table))
        .with_hint(table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE
                       ? "Load each partition or shard, with its own symbols."
                       : "Set --table (in SQL, target) to another name.");
  }
}

void require_whole(Relation table, AclMode privilege) {
  require_privilege(table, ACL_SELECT);
  require_privilege(table, privilege);
  if (has_row_security(table)) {
    throw Error(sqlstate::kUnsupported, "cannot load \"{}\", because it has row security",
                name_of(table))
        .with_hint("Use INSERT, MERGE or DELETE.");
  }
}

void take_turn(Relation table) {
  if (fastarray::is_fastarray(table)) fastarray::wait_for_writer_lock(table);
}

void add_columns(Oid table, std::span<const std::string> names) {
  const std::vector<std::string> existing = numeric_columns(table);
  std::vector<std::string> clauses;
  for (const std::string& name : names) {
    if (std::ranges::any_of(existing, [&](const auto& other) { return same_word(other, name); })) {
      continue;
    }
    clauses.push_back(fmt::format("ADD IF NOT EXISTS {} double precision", quote_name(name)));
  }
  if (clauses.empty()) return;
  execute(fmt::format("ALTER TABLE {} {}", qualified_name(table), fmt::join(clauses, ", ")));
}

}  // namespace mimsy::postgres
