// "save as": a result as a table, a new series or a live view.
#include "mimsy/postgres/saving.h"

#include "mimsy/language/sql_text.h"
#include "mimsy/postgres/answer.h"
#include "mimsy/postgres/names.h"

namespace mimsy::postgres {
namespace {

using language::Query;
using language::sql_string;
using language::Translation;

std::string_view form_of(const Query& query) {
  if (query.save->view) return kSavedView;
  if (query.attributes.size() != 1 || query.repeats()) return kSavedTable;
  return query.for_each ? kSavedProperty : kSavedSeries;
}

void check_name(const Query& query, const Object* old, Oid schema, const Database& database) {
  const std::string& name = query.save->name.text;
  if (old != nullptr && !query.save->replacing) {
    throw Error(sqlstate::kDuplicateTable, "\"{}\" already exists", name)
        .with_hint("To replace it, add \"replacing\".");
  }
  const Oid existing = call([&] { return get_relname_relid(name.c_str(), schema); });
  if (existing != InvalidOid && (old == nullptr || old->relation != existing)) {
    throw Error(sqlstate::kDuplicateTable, "relation \"{}\" already exists", name)
        .with_detail("Mimsy replaces only what it has saved.");
  }
  const bool is_series = form_of(query) == kSavedSeries || form_of(query) == kSavedProperty;
  const bool was_series =
      old != nullptr && (old->body == kSavedSeries || old->body == kSavedProperty);
  if (is_series && !was_series &&
      (database.find_symbol(name) || database.find_property(name) ||
       database.find_object(ObjectKind::kDefinition, name))) {
    throw Error(sqlstate::kDuplicateObject, "\"{}\" is already a symbol or a property", name);
  }
}

std::string columns_of(const std::string& sql) {
  Cursor cursor(sql);
  std::string columns = column_definitions(cursor.columns());
  cursor.close();
  return columns;
}

// The view holds the Mimsy text, so that "today", definitions and new symbols stay live. Its WHERE
// clause tells PostgreSQL which tables it needs.
std::string view_query(const Query& query, std::string_view text, const Translation& translation,
                       const Database& database) {
  std::set<std::string> relations = translation.uses.relations;
  for (const Oid table : database.sources().tables_for(translation.uses)) {
    relations.insert(qualified_name(table));
  }
  std::string sql =
      fmt::format("SELECT * FROM mimsy.rows({}) AS t({}) WHERE true",
                  sql_string(text_to_store(text, 0, query.save->position, translation.uses)),
                  columns_of(translation.sql));
  for (const std::string& relation : relations) {
    sql += fmt::format(" AND {}::pg_catalog.regclass IS NOT NULL", sql_string(relation));
  }
  return sql;
}

std::string table_query(const Query& query, const Translation& translation) {
  if (form_of(query) != kSavedSeries) return translation.sql;
  return fmt::format("SELECT CAST({} AS pg_catalog.text) AS symbol, * FROM ({}) AS result",
                     sql_string(query.save->name.text), translation.sql);
}

// This keeps its grants, and the views that depend on it.
bool replace_in_place(const Query& query, const std::string& sql, const Object& old) {
  const std::string relation = qualified_name(old.relation);
  if (old.name != query.save->name.text || old.body != form_of(query) ||
      column_definitions(RelationGetDescr(OpenRelation(old.relation, AccessShareLock))) !=
          columns_of(sql)) {
    return false;
  }
  // This checks ownership, and makes two replacements take turns.
  put_object(ObjectKind::kSaved, old, old.relation);
  execute(query.save->view
              ? fmt::format("CREATE OR REPLACE VIEW {} AS {}", relation, sql)
              : fmt::format(
                    "WITH gone AS (DELETE FROM {0}) INSERT INTO {0} SELECT * FROM ({1}) AS result",
                    relation, sql));
  return true;
}

// The old one goes only once the new one is made, since the query may read it.
void create(const Query& query, const std::string& sql, const Object* old, Oid schema) {
  const std::string& name = query.save->name.text;
  const std::string interim = old == nullptr ? name : fmt::format("mimsy_saving_{}", MyProcPid);
  const std::string relation = qualified_name(schema, interim.c_str());
  execute(query.save->view
              ? fmt::format("CREATE VIEW {} AS {}", relation, sql)
              : fmt::format("CREATE TABLE {} USING {} AS {}", relation,
                            form_of(query) == kSavedTable ? "heap" : "fastarray", sql));
  if (old != nullptr) {
    drop_saved(*old);
    execute(fmt::format("ALTER TABLE {} RENAME TO {}", relation, quote_name(name)));
  }
  put_object(ObjectKind::kSaved, {name, std::string(form_of(query))},
             call([&] { return get_relname_relid(name.c_str(), schema); }));
}

}  // namespace

void save(const Query& query, std::string_view text, const Database& database) {
  const std::string& name = query.save->name.text;
  const Object* old = database.objects().find(ObjectKind::kSaved, name);
  const Oid schema =
      creation_schema(call([&] { return makeRangeVar(nullptr, pstrdup(name.c_str()), -1); }));
  language::located(query.save->name.position, [&] { check_name(query, old, schema, database); });
  const Translation translation = translate(query);
  if (query.save->view && old != nullptr &&
      translation.uses.relations.contains(qualified_name(old->relation))) {
    throw Error(sqlstate::kCycle, "view \"{}\" would be defined in terms of itself", name);
  }
  const std::string sql = query.save->view ? view_query(query, text, translation, database)
                                           : table_query(query, translation);
  if (old == nullptr || !replace_in_place(query, sql, *old)) create(query, sql, old, schema);
}

void drop_saved(const Object& saved) {
  delete_object(ObjectKind::kSaved, saved.name);
  execute(fmt::format("DROP {} {}", saved.body == kSavedView ? "VIEW" : "TABLE",
                      qualified_name(saved.relation)));
}

}  // namespace mimsy::postgres
