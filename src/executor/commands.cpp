// The statements that change something: create, define, save as, watch, store and drop.
#include "mimsy/executor/commands.h"

#include "mimsy/english/reading.h"
#include "mimsy/executor/database.h"
#include "mimsy/executor/layout.h"
#include "mimsy/executor/portfolio_commands.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/translator.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::located;
using language::Query;
using language::sql_string;
using language::Translation;

// Empty if the query gives rows by date.
std::string_view table_function_of(const Query& query) {
  return query.verb == "summarize"   ? "summary"
         : query.verb == "analyze"   ? "factor"
         : query.verb == "correlate" ? "correlations"
                                     : "";
}

std::string_view form_of(const Query& query) {
  if (query.save->view) return kSavedView;
  if (query.backtest) return query.has_symbols() ? kSavedProperty : kSavedSeries;
  if (query.attributes.size() != 1 || query.repeats() || !table_function_of(query).empty())
    return kSavedTable;
  return query.for_each ? kSavedProperty : kSavedSeries;
}

Oid schema_for(const std::string& name) {
  return creation_schema(call([&] { return makeRangeVar(nullptr, pstrdup(name.c_str()), -1); }));
}

// The lock comes before any other use of the relation, which another session may be dropping.
void lock_relation_of(const Object& object, LOCKMODE mode) {
  require_ownership(object.relation);
  call([&] { LockRelationOid(object.relation, mode); });
  const std::optional<FormData_pg_class> table = class_of(object.relation);
  if (!table || object.name != NameStr(table->relname)) {
    throw StaleSnapshot(fmt::format("\"{}\"", object.name));
  }
}

// Its lock makes two replacements take turns, and lets readers go on.
std::optional<Object> lock_to_replace(ObjectKind kind, const std::string& name, bool replacing,
                                      const Database& database) {
  std::optional<Object> old = database.objects().find_to_replace(kind, name);
  if (old && replacing) lock_relation_of(*old, ShareRowExclusiveLock);
  return old;
}

// A publication of all tables would otherwise refuse to delete its rows.
void give_replica_identity(const std::string& table) {
  execute(fmt::format("ALTER TABLE {} REPLICA IDENTITY FULL", table));
}

void check_relation_name(const std::string& name, bool replacing, const std::optional<Object>& old,
                         Oid schema) {
  if (old && !replacing) {
    throw Error(sqlstate::kDuplicateTable, "\"{}\" already exists", name)
        .with_hint("To replace it, add \"replacing\".");
  }
  const Oid existing = call([&] { return get_relname_relid(name.c_str(), schema); });
  if (existing != InvalidOid && (!old || old->relation != existing)) {
    throw Error(sqlstate::kDuplicateTable, "relation \"{}\" already exists", name)
        .with_detail("Mimsy replaces only what it has saved.");
  }
}

void check_name(const Query& query, const std::optional<Object>& old, Oid schema,
                const Database& database) {
  const std::string& name = query.save->name.text;
  check_relation_name(name, query.save->replacing, old, schema);
  const bool is_series = form_of(query) == kSavedSeries || form_of(query) == kSavedProperty;
  const bool was_series = old && (old->body == kSavedSeries || old->body == kSavedProperty);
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

std::string result_columns(const std::string& sql) {
  Cursor cursor(sql);
  std::string columns = column_definitions(cursor.columns());
  cursor.close();
  return columns;
}

// The values of other parameters are written into the text, but those of a sweep take the place of
// its own.
std::string parameters_to_store(const Translation& translation, const language::Request& request) {
  std::vector<std::string> members;
  for (const auto& [name, value] : request.parameters) {
    if (!translation.backtest || !position_in(translation.backtest->study.parameters, name))
      continue;
    std::vector<std::string> numbers(value.constants.size());
    std::ranges::transform(value.constants, numbers.begin(), &language::Constant::text);
    members.push_back(fmt::format(R"("{}": [{}])", name, fmt::join(numbers, ", ")));
  }
  return members.empty() ? "NULL" : sql_string(fmt::format("{{{}}}", fmt::join(members, ", ")));
}

std::string answer_query(const Query& query, const language::Request& request,
                         const Translation& translation) {
  const std::string text = fmt::format(
      "{}, {}, {}", sql_string(text_to_store(request, 0, query.save->position, translation.uses)),
      parameters_to_store(translation, request), sql_string(datasets_setting()));
  if (const std::string_view function = table_function_of(query); !function.empty())
    return fmt::format("SELECT * FROM mimsy.{}({})", function, text);
  std::string_view columns = "*";
  if (query.backtest && !query.save->view)
    columns = query.has_symbols() ? "symbol, date, equity" : "date, equity";
  return fmt::format("SELECT {}{} FROM mimsy.rows({}) AS t({})",
                     form_of(query) == kSavedSeries
                         ? fmt::format("CAST({} AS pg_catalog.text) AS symbol, ",
                                       sql_string(query.save->name.text))
                         : "",
                     columns, text, Layout::wide(query).definitions());
}

// The view holds the Mimsy text, so that "today", definitions and new symbols stay live. Its WHERE
// clause tells PostgreSQL which tables it needs.
std::string view_query(const Query& query, const language::Request& request,
                       const Translation& translation, const Database& database) {
  std::set<std::string> relations = translation.uses.relations;
  for (const Oid table : database.tables_for(translation.uses)) {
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
          result_columns(sql)) {
    return false;
  }
  execute(query.save->view
              ? fmt::format("CREATE OR REPLACE VIEW {} AS {}", relation, sql)
              : fmt::format(
                    "WITH gone AS (DELETE FROM {0}) INSERT INTO {0} SELECT * FROM ({1}) AS result",
                    relation, sql));
  return true;
}

void drop_relation(const Object& object) {
  execute(fmt::format("DROP {} {}", object.body == kSavedView ? "VIEW" : "TABLE",
                      qualified_name(object.relation)));
}

// The old one goes only once the new one is made, since the query may read it.
void create(const Query& query, const std::string& sql, const std::optional<Object>& old,
            Oid schema) {
  const std::string& name = query.save->name.text;
  std::string interim = name;
  for (int attempt = 0; old && (attempt == 0 || is_name_taken(schema, interim)); ++attempt) {
    interim = fmt::format("mimsy_saving_{}_{}", MyProcPid, attempt);
  }
  const std::string relation = qualified_name(schema, interim.c_str());
  execute(query.save->view
              ? fmt::format("CREATE VIEW {} AS {}", relation, sql)
              : fmt::format("CREATE TABLE {} USING {} AS {}", relation,
                            form_of(query) == kSavedTable ? "heap" : "fastarray", sql));
  if (form_of(query) == kSavedTable) give_replica_identity(relation);
  // The name is given to the new one first, so that it stays in its dataset.
  put_object(ObjectKind::kSaved, {name, std::string(form_of(query))},
             call([&] { return get_relname_relid(interim.c_str(), schema); }));
  if (old) {
    drop_relation(*old);
    execute(fmt::format("ALTER TABLE {} RENAME TO {}", relation, quote_name(name)));
  }
}

void run(const Query& query, const language::Request& request, const Database& database) {
  if (query.save->portfolio) return save_as_portfolio(query, database);
  const std::string& name = query.save->name.text;
  const std::optional<Object> old =
      lock_to_replace(ObjectKind::kSaved, name, query.save->replacing, database);
  const Oid schema = schema_for(name);
  language::located(query.save->name.position, [&] { check_name(query, old, schema, database); });
  // A table's notices come when it is filled.
  const Translation translation =
      query.save->view ? database.translate(query) : language::translate(query, database);
  if (query.save->view && old &&
      translation.uses.relations.contains(qualified_name(old->relation))) {
    throw Error(sqlstate::kCycle, "view \"{}\" would be defined in terms of itself", name);
  }
  const std::string sql = query.save->view ? view_query(query, request, translation, database)
                                           : answer_query(query, request, translation);
  if (!old || !replace_in_place(query, sql, *old)) create(query, sql, old, schema);
}

// A watch that is replaced keeps its table, so that the next poll gives the difference.
void run(const language::Watch& watch, const language::Request& request, const Database& database) {
  const std::optional<Object> old =
      lock_to_replace(ObjectKind::kWatch, watch.name.text, watch.replacing, database);
  const std::string& name = old ? old->name : watch.name.text;
  const Oid schema = schema_for(name);
  language::located(watch.name.position,
                    [&] { check_relation_name(name, watch.replacing, old, schema); });
  const Translation translation = database.translate(watch.query);
  if (!old) {
    const std::string table = qualified_name(schema, name.c_str());
    execute(fmt::format(
        "CREATE TABLE {} (date pg_catalog.date, symbol pg_catalog.text, attribute pg_catalog.text,"
        " value double precision, event pg_catalog.date, step integer) USING heap",
        table));
    give_replica_identity(table);
  }
  put_object(ObjectKind::kWatch,
             {name, text_to_store(request, watch.query_begin, watch.query_end, translation.uses)},
             old ? old->relation : call([&] { return get_relname_relid(name.c_str(), schema); }));
}

void drop_with_relation(ObjectKind kind, const Object& object) {
  lock_relation_of(object, AccessExclusiveLock);
  delete_object(kind, object);
  drop_relation(object);
}

void run(const language::Define& define, const language::Request& request,
         const Database& database) {
  const std::string& name = define.name.text;
  const Object* saved = database.objects().find(ObjectKind::kSaved, name);
  if (define.portfolio
          ? is_in_list(lower(name), "value position ret drawdown")
          : database.find_property(name) || (saved != nullptr && saved->body == kSavedSeries) ||
                language::is_reserved(name) || database.find_object(ObjectKind::kAggregate, name)) {
    throw Error(sqlstate::kDuplicateObject,
                "\"{}\" is already a property, a series or an aggregate", name)
        .at(define.name.position);
  }
  const language::Uses uses = language::check_definition(define, database);
  put_object(define.portfolio ? ObjectKind::kPortfolioProperty : ObjectKind::kDefinition,
             {name, text_to_store(request, define.body_begin, define.body_end, uses)});
}

void run(const language::StoreOrDrop& statement, const language::Request& /*request*/,
         const Database& database) {
  using enum ObjectKind;
  using Of = language::StoreOrDrop::Of;
  const std::vector<ObjectKind> kinds =
      statement.of == Of::kPortfolio ? std::vector{kPortfolio, kPortfolioProperty}
      : statement.of == Of::kWatch
          ? std::vector{kWatch}
          : std::vector{kSaved, kWatch, kDefinition, kAggregate, kPortfolio, kPortfolioProperty};
  std::vector<std::string> known;
  for (const ObjectKind kind : kinds) {
    if (const Object* object = database.objects().find(kind, statement.name.text)) {
      if (!statement.drop) {
        return notice(fmt::format("\"{}\" exists, and is durable once its transaction commits",
                                  object->name));
      }
      return object->relation != InvalidOid ? drop_with_relation(kind, *object)
                                            : delete_object(kind, *object);
    }
    known = joined(std::move(known), database.object_names(kind));
  }
  throw Error(sqlstate::kUnknownObject, "{} \"{}\"",
              statement.of == Of::kPortfolio ? "unknown portfolio"
              : statement.of == Of::kWatch   ? "unknown watch"
                                             : "Mimsy has made nothing named",
              statement.name.text)
      .with_hint(did_you_mean(statement.name.text, known))
      .at(statement.name.position);
}

std::string name_in(const language::Query& query) {
  if (!query.save)
    throw Error(sqlstate::kUnknownObject, "this query uses a name that its own statement has made");
  return query.save->name.text;
}

std::string name_in(const auto& command) { return command.name.text; }

}  // namespace

void run_command(const language::Request& typed) {
  // The name is known only from a reading, and the lock on it must come before the snapshot.
  retry_while_stale([&] {
    const UsingSnapshot snapshot(fresh_snapshot());
    const Database database;
    lock_new_name(std::visit([](const auto& command) { return name_in(command); },
                             english::Reading(typed, database).statement()));
  });
  const UsingSnapshot snapshot(fresh_snapshot());
  retry_while_stale([&] {
    const Database database;
    const english::Reading reading(typed, database);
    reading.about([&] {
      std::visit([&](const auto& command) { run(command, reading.request(), database); },
                 reading.statement());
    });
  });
}

}  // namespace mimsy::postgres
