// The commands that make a relation.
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
  if (query.attributes.size() != 1 || query.repeats() || query.verb == "summarize")
    return kSavedTable;
  return query.for_each ? kSavedProperty : kSavedSeries;
}

Oid schema_for(const std::string& name) {
  return creation_schema(call([&] { return makeRangeVar(nullptr, pstrdup(name.c_str()), -1); }));
}

void check_relation_name(const std::string& name, bool replacing, const Object* old, Oid schema) {
  if (old != nullptr && !replacing) {
    throw Error(sqlstate::kDuplicateTable, "\"{}\" already exists", name)
        .with_hint("To replace it, add \"replacing\".");
  }
  const Oid existing = call([&] { return get_relname_relid(name.c_str(), schema); });
  if (existing != InvalidOid && (old == nullptr || old->relation != existing)) {
    throw Error(sqlstate::kDuplicateTable, "relation \"{}\" already exists", name)
        .with_detail("Mimsy replaces only what it has saved.");
  }
}

void check_name(const Query& query, const Object* old, Oid schema, const Database& database) {
  const std::string& name = query.save->name.text;
  check_relation_name(name, query.save->replacing, old, schema);
  const bool is_series = form_of(query) == kSavedSeries || form_of(query) == kSavedProperty;
  const bool was_series =
      old != nullptr && (old->body == kSavedSeries || old->body == kSavedProperty);
  if (is_series && !was_series &&
      (database.find_symbol(name) || database.find_property(name) ||
       database.find_object(ObjectKind::kDefinition, name))) {
    throw Error(sqlstate::kDuplicateObject, "\"{}\" is already a symbol or a property", name);
  }
}

// "date date, close double precision"
std::string column_definitions(TupleDesc columns) {
  std::vector<std::string> definitions(columns->natts);
  for (int i = 0; i < columns->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(columns, i);
    definitions[i] = column_definition(NameStr(column->attname), column->atttypid);
  }
  return fmt::format("{}", fmt::join(definitions, ", "));
}

std::string columns_of(const std::string& sql) {
  Cursor cursor(sql);
  std::string columns = column_definitions(cursor.columns());
  cursor.close();
  return columns;
}

std::string answer_query(const Query& query, const language::Request& request,
                         const Translation& translation) {
  const std::string text =
      sql_string(text_to_store(request, 0, query.save->position, translation.uses));
  if (query.verb == "summarize") return fmt::format("SELECT * FROM mimsy.summary({})", text);
  return fmt::format("SELECT {}* FROM mimsy.rows({}) AS t({})",
                     form_of(query) == kSavedSeries
                         ? fmt::format("CAST({} AS pg_catalog.text) AS symbol, ",
                                       sql_string(query.save->name.text))
                         : "",
                     text, wide_layout(translation).definitions());
}

// The view holds the Mimsy text, so that "today", definitions and new symbols stay live. Its WHERE
// clause tells PostgreSQL which tables it needs.
std::string view_query(const Query& query, const language::Request& request,
                       const Translation& translation, const Database& database) {
  std::set<std::string> relations = translation.uses.relations;
  for (const Oid table : database.sources().tables_for(translation.uses)) {
    relations.insert(qualified_name(table));
  }
  std::string sql = answer_query(query, request, translation) + " WHERE true";
  for (const std::string& relation : relations) {
    sql += fmt::format(" AND {}::pg_catalog.regclass IS NOT NULL", sql_string(relation));
  }
  return sql;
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
    drop_with_relation(ObjectKind::kSaved, *old);
    execute(fmt::format("ALTER TABLE {} RENAME TO {}", relation, quote_name(name)));
  }
  put_object(ObjectKind::kSaved, {name, std::string(form_of(query))},
             call([&] { return get_relname_relid(name.c_str(), schema); }));
}

}  // namespace

void save(const Query& query, const language::Request& request, const Database& database) {
  const std::string& name = query.save->name.text;
  const Object* old = database.objects().find(ObjectKind::kSaved, name);
  const Oid schema = schema_for(name);
  language::located(query.save->name.position, [&] { check_name(query, old, schema, database); });
  // A table's notices come when it is filled.
  const Translation translation =
      query.save->view ? postgres::translate(query) : language::translate(query, database);
  if (query.save->view && old != nullptr &&
      translation.uses.relations.contains(qualified_name(old->relation))) {
    throw Error(sqlstate::kCycle, "view \"{}\" would be defined in terms of itself", name);
  }
  const std::string sql = query.save->view ? view_query(query, request, translation, database)
                                           : answer_query(query, request, translation);
  if (old == nullptr || !replace_in_place(query, sql, *old)) create(query, sql, old, schema);
}

// A watch that is replaced keeps its table, so that the next poll gives the difference.
void start_watch(const language::Watch& watch, const language::Request& request,
                 const Database& database) {
  const Object* old = database.objects().find(ObjectKind::kWatch, watch.name.text);
  const std::string& name = old != nullptr ? old->name : watch.name.text;
  const Oid schema = schema_for(name);
  language::located(watch.name.position,
                    [&] { check_relation_name(name, watch.replacing, old, schema); });
  const Translation translation = postgres::translate(watch.query);
  if (old == nullptr) {
    execute(fmt::format(
        "CREATE TABLE {} (date pg_catalog.date, symbol pg_catalog.text, attribute pg_catalog.text,"
        " value double precision, event pg_catalog.date, step integer) USING heap",
        qualified_name(schema, name.c_str())));
  }
  put_object(ObjectKind::kWatch,
             {name, text_to_store(request, watch.query_begin, watch.query_end, translation.uses)},
             old != nullptr ? old->relation
                            : call([&] { return get_relname_relid(name.c_str(), schema); }));
}

void drop_with_relation(ObjectKind kind, const Object& object) {
  delete_object(kind, object.name);
  execute(fmt::format("DROP {} {}", object.body == kSavedView ? "VIEW" : "TABLE",
                      qualified_name(object.relation)));
}

}  // namespace mimsy::postgres
