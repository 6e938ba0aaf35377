// mimsy.check(), and the rows of the view mimsy.splits.
#include "mimsy/executor/statement.h"
#include "mimsy/market/checks.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

// Of a stock that has closes, from the first of those on. A policy may hide what came before.
Verdicts visible_verdicts(Stock& stock) {
  Restatement* known = stock.restatement();
  return known == nullptr ? Verdicts() : known->verdicts(stock.days().first());
}

Datums list_splits(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const std::string& symbol : database->market().symbols()) {
    check_for_interrupts();
    Stock stock(database->market(), symbol);
    const Verdicts verdicts = visible_verdicts(stock);
    const Verdicts stored = verdicts.empty() ? verdicts : stock.restatement()->stored_verdicts();
    for (const auto& [split, applied, evidence] : verdicts) {
      const bool is_stored = std::ranges::count(stored, split.day, [](const Verdict& other) {
                               return other.split.day;
                             }) != 0;
      add_row(rows, row_type,
              {text_datum(symbol), date_datum(split.day), Float8GetDatum(split.ratio),
               BoolGetDatum(applied.has_value()), date_datum(applied.value_or(split.day)),
               text_datum(describe(evidence)), BoolGetDatum(is_doubtful(evidence)),
               BoolGetDatum(is_stored)});
    }
  }
  return rows;
}

// `latest` has the market's last two days.
Findings check_symbol(const Database& database, const std::string& symbol, bool is_stock,
                      const Days& latest) {
  Stock stock(database.market(), symbol);
  const Series close = stock.whole("close");
  Findings findings;
  check_gaps(close.days, findings);
  check_ranges(stock.whole("high"), stock.whole("low"), findings);
  if (close.days.empty()) return findings;
  if (is_stock) {
    check_steps(
        close, stock.splits(), [&] { return stock.whole("volume"); }, findings);
  }
  if (Restatement* known = stock.restatement())
    check_dividends(close, known->dividends_not_in_close(), findings);
  for (const auto& [split, applied, evidence] : visible_verdicts(stock)) {
    if (!is_doubtful(evidence)) continue;
    findings.push_back(
        {split.day, "doubtful split",
         fmt::format("is taken to {} its split of {:.4g}, but {}", applied ? "lack" : "contain",
                     split.ratio, describe(evidence))});
  }
  if (is_stock && latest.size() == 2 && close.days.last() >= latest.first() &&
      close.days.last() < latest.last()) {
    findings.push_back({latest.last(), "missing",
                        fmt::format("has no close since {}", format_day(close.days.last()))});
  }
  std::ranges::stable_sort(findings, {}, &Finding::day);
  return findings;
}

Generator list_findings(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  if (database->market().empty()) database->explain_absence(false);
  const std::optional<std::string> given = text_argument(fcinfo, 0);
  const Days days = database->market_days({}, 2)->days;
  return [database, row_type = result_row_type(fcinfo), stocks = database->stocks_and_funds(),
          symbols = given ? std::vector{language::require_symbol(*database, *given)}
                          : database->market().symbols(),
          latest = days.slice(days.size() - std::min<size_t>(days.size(), 2), days.size()),
          next = size_t{0}, findings = Findings(),
          shown = size_t{0}]() mutable -> std::optional<Datum> {
    for (; shown == findings.size(); shown = 0, ++next) {
      if (next == symbols.size()) return {};
      findings = check_symbol(*database, symbols[next],
                              std::ranges::binary_search(stocks, symbols[next]), latest);
    }
    const auto& [day, problem, detail] = findings[shown++];
    return row_datum(row_type, {text_datum(symbols[next - 1]), date_datum(day), text_datum(problem),
                                text_datum(detail)});
  };
}

}  // namespace

MIMSY_FUNCTION(check) { return return_each(fcinfo, list_findings); }
MIMSY_FUNCTION(list_splits) { return return_each(fcinfo, list_splits); }

}  // namespace mimsy::postgres
