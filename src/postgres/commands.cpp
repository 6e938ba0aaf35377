// The statements that change something.
#include "mimsy/postgres/commands.h"

#include "mimsy/language/aggregates.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/translator.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/saving.h"

namespace mimsy::postgres {
namespace {

using language::located;
using language::sql_string;

void run(const language::Query& query, std::string_view text, const Database& database) {
  save(query, text, database);
}

void run(const language::CreatePortfolio& create, std::string_view /*text*/,
         const Database& database) {
  if (!create.replacing && database.find_object(ObjectKind::kPortfolio, create.name.text)) {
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

void run(const language::Define& define, std::string_view text, const Database& database) {
  const std::string& name = define.name.text;
  const Object* saved = database.objects().find(ObjectKind::kSaved, name);
  if (define.portfolio
          ? language::is_portfolio_function(name)
          : database.find_property(name) || (saved != nullptr && saved->body == kSavedSeries) ||
                language::find_aggregate(name) ||
                database.find_object(ObjectKind::kAggregate, name)) {
    throw Error(sqlstate::kDuplicateObject,
                "\"{}\" is already a property, a series or an aggregate", name)
        .at(define.name.position);
  }
  const language::Uses uses = language::check_definition(define, database);
  put_object(define.portfolio ? ObjectKind::kPortfolioProperty : ObjectKind::kDefinition,
             {name, text_to_store(text, define.body_begin, define.body_end, uses)});
}

void run(const language::StoreOrDrop& statement, std::string_view /*text*/,
         const Database& database) {
  using enum ObjectKind;
  const std::vector<ObjectKind> kinds =
      statement.portfolio
          ? std::vector{kPortfolio, kPortfolioProperty}
          : std::vector{kSaved, kDefinition, kAggregate, kPortfolio, kPortfolioProperty};
  std::vector<std::string> known;
  for (const ObjectKind kind : kinds) {
    if (const Object* object = database.objects().find(kind, statement.name.text)) {
      if (!statement.drop) {
        return notice(fmt::format("\"{}\" exists, and is durable once its transaction commits",
                                  object->name));
      }
      return kind == kSaved ? drop_saved(*object) : delete_object(kind, object->name);
    }
    known = joined(std::move(known), database.object_names(kind));
  }
  throw Error(sqlstate::kUnknownObject, "{} \"{}\"",
              statement.portfolio ? "unknown portfolio" : "Mimsy has made nothing named",
              statement.name.text)
      .with_hint(did_you_mean(statement.name.text, known))
      .at(statement.name.position);
}

}  // namespace

void run_command(const language::Statement& statement, std::string_view text) {
  const FreshSnapshot snapshot;
  const std::shared_ptr<const Database> database = Database::current();
  std::visit([&](const auto& command) { run(command, text, *database); }, statement);
}

}  // namespace mimsy::postgres
