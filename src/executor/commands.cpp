// The statements that change something.
#include "mimsy/executor/commands.h"

#include "mimsy/executor/saving.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/translator.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::located;
using language::sql_string;

void run(const language::Query& query, const language::Request& request, const Database& database) {
  save(query, request, database);
}

void run(const language::Watch& watch, const language::Request& request, const Database& database) {
  start_watch(watch, request, database);
}

void run(const language::CreatePortfolio& create, const language::Request& /*request*/,
         const Database& database) {
  if (!create.replacing &&
      database.objects().find_to_replace(ObjectKind::kPortfolio, create.name.text)) {
    throw Error(sqlstate::kDuplicateObject, "portfolio \"{}\" already exists", create.name.text)
        .with_hint("To replace it, add \"replacing\".")
        .at(create.name.position);
  }
  std::vector<std::string> rows;
  for (const auto& [name, shares, price, bought] : create.holdings) {
    const std::string symbol = located(
        name.position, std::bind_front(language::require_symbol, std::cref(database), name.text));
    rows.push_back(fmt::format("ROW({}, {}, {}, {})", sql_string(symbol), shares, price,
                               bought ? sql_string(format_day(*bought)) : "NULL"));
  }
  put_object(ObjectKind::kPortfolio, {create.name.text, ""}, InvalidOid,
             fmt::format("ARRAY[{}]::mimsy.holding[]", fmt::join(rows, ", ")));
}

void run(const language::Define& define, const language::Request& request,
         const Database& database) {
  const std::string& name = define.name.text;
  const Object* saved = database.objects().find(ObjectKind::kSaved, name);
  if (define.portfolio
          ? language::is_portfolio_function(name)
          : database.find_property(name) || (saved != nullptr && saved->body == kSavedSeries) ||
                language::is_built_in(name) || language::find_function(name) != nullptr ||
                database.find_object(ObjectKind::kAggregate, name)) {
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

std::string name_in(const language::Query& query) { return query.save->name.text; }

std::string name_in(const auto& command) { return command.name.text; }

}  // namespace

void run_command(const language::Statement& statement, const language::Request& request) {
  lock_new_name(std::visit([](const auto& command) { return name_in(command); }, statement));
  const UsingSnapshot snapshot(fresh_snapshot());
  retry_while_stale([&] {
    const auto database = std::make_shared<const Database>();
    std::visit([&](const auto& command) { run(command, request, *database); }, statement);
  });
}

}  // namespace mimsy::postgres
