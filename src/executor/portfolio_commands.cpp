// The statements that make a portfolio, or add to its ledger.
#include "mimsy/executor/portfolio_commands.h"

#include "mimsy/catalog/portfolios.h"
#include "mimsy/engine/backtest_run.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

void require_free_name(const language::Name& name, bool replacing, const Database& database) {
  if (replacing || !database.objects().find_to_replace(ObjectKind::kPortfolio, name.text)) return;
  throw Error(sqlstate::kDuplicateObject, "portfolio \"{}\" already exists", name.text)
      .with_hint("To replace it, add \"replacing\".")
      .at(name.position);
}

std::string stored_symbol(const language::Name& name, const Database& database) {
  return language::located(name.position,
                           [&] { return language::require_symbol(database, name.text); });
}

}  // namespace

void run(const language::CreatePortfolio& create, const language::Request& /*request*/,
         const Database& database) {
  require_free_name(create.name, create.replacing, database);
  std::vector<std::string> rows;
  rows.reserve(create.holdings.size());
  for (const auto& [name, shares, price, bought] : create.holdings) {
    rows.push_back(fmt::format("ROW({}, {}, {}, {})",
                               language::sql_string(stored_symbol(name, database)), shares, price,
                               bought ? language::sql_string(format_day(*bought)) : "NULL"));
  }
  put_object(ObjectKind::kPortfolio, {create.name.text, create.currency}, InvalidOid,
             fmt::format("ARRAY[{}]::mimsy.holding[]", fmt::join(rows, ", ")));
}

void run(const language::AddToLedger& command, const language::Request& /*request*/,
         const Database& database) {
  const std::string& name = command.name.text;
  if (!database.objects().find_to_replace(ObjectKind::kPortfolio, name)) {
    const bool is_anothers = database.objects().find(ObjectKind::kPortfolio, name) != nullptr;
    throw(is_anothers
              ? Error(sqlstate::kDenied, R"(must be owner of portfolio "{}")", name)
              : Error(sqlstate::kUnknownObject, R"(unknown portfolio "{}")", abbreviate(name))
                    .with_hint(R"(To start one, write "create" and its name.)"))
        .at(command.name.position);
  }
  Entry entry = command.entry;
  if (const std::optional<language::Name>& symbol = command.symbol) {
    entry.symbol = language::located(symbol->position, [&] {
      return language::require_symbol_in(database, name, symbol->text);
    });
  }
  append_to_ledger(name, {&entry, 1});
}

void save_as_portfolio(const language::Query& query, const Database& database) {
  const language::Save& save = *query.save;
  if (!query.backtest || query.backtest->study.is_separate) {
    throw Error(sqlstate::kUnsupported,
                "only a backtest with one account can be saved as a portfolio")
        .at(save.position);
  }
  require_free_name(save.name, save.replacing, database);
  language::Translation translation = database.translate(query);
  backtest::Study& study = translation.backtest->study;
  study.report = backtest::Report::kJournal;
  const std::vector<Entry> journal =
      engine::BacktestRun(translation.plan, *translation.backtest, database.context())
          .make_journal();
  put_object(ObjectKind::kPortfolio, {save.name.text, study.currency}, InvalidOid, "'{}'");
  append_to_ledger(save.name.text, journal);
}

}  // namespace mimsy::postgres
