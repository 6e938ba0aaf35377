// mimsy.check(), and the rows of the view mimsy.splits.
#include "mimsy/executor/database_of_call.h"
#include "mimsy/market/checks.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

namespace mimsy::postgres {
namespace {

// Of a stock that has closes, from the first of those on. A policy may hide what came before.
Verdicts visible_verdicts(const Database& database, const std::string& symbol) {
  Restatement* known = database.sources().restatement(symbol);
  return known == nullptr ? Verdicts()
                          : known->verdicts(database.sources().days_of(symbol).first());
}

Datums list_splits(FunctionCallInfo fcinfo) {
  const std::shared_ptr<const Database> database = database_of(fcinfo);
  TupleDesc row_type = result_row_type(fcinfo);
  Datums rows;
  for (const std::string& symbol : database->sources().stocks()) {
    check_for_interrupts();
    const Verdicts verdicts = visible_verdicts(*database, symbol);
    const Verdicts stored =
        verdicts.empty() ? verdicts : database->sources().restatement(symbol)->stored_verdicts();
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
  const auto whole = [&](std::string_view property) {
    return database.stock_properties().whole(symbol, property);
  };
  const Series close = whole("close");
  Findings findings;
  check_gaps(close.days, findings);
  check_ranges(whole("high"), whole("low"), findings);
  if (close.days.empty()) return findings;
  if (is_stock) {
    check_steps(
        close, database.sources().splits(symbol), [&] { return whole("volume"); }, findings);
  }
  if (Restatement* known = database.sources().restatement(symbol))
    check_dividends(close, known->dividends_apart(), findings);
  for (const auto& [split, applied, evidence] : visible_verdicts(database, symbol)) {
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
  if (database->sources().empty()) database->explain_absence(false);
  const std::optional<std::string> given = text_argument(fcinfo, 0);
  const Days days = database->market_days({}, 2);
  return [database, row_type = result_row_type(fcinfo), stocks = database->stocks(),
          symbols = given ? std::vector{language::require_symbol(*database, *given)}
                          : database->sources().stocks(),
          latest = days.slice(days.size() - std::min<size_t>(days.size(), 2), days.size()),
          next = size_t{0}, findings = Findings(),
          shown = size_t{0}]() mutable -> std::optional<NullableDatum> {
    for (; shown == findings.size(); shown = 0, ++next) {
      if (next == symbols.size()) return {};
      findings = check_symbol(*database, symbols[next],
                              std::ranges::binary_search(stocks, symbols[next]), latest);
    }
    const auto& [day, problem, detail] = findings[shown++];
    return NullableDatum{row_datum(row_type, {text_datum(symbols[next - 1]), date_datum(day),
                                              text_datum(problem), text_datum(detail)}),
                         false};
  };
}

}  // namespace
}  // namespace mimsy::postgres

MIMSY_FUNCTION(check) {
  return mimsy::postgres::return_each(fcinfo, mimsy::postgres::list_findings);
}
MIMSY_FUNCTION(list_splits) {
  return mimsy::postgres::return_each(fcinfo, mimsy::postgres::list_splits);
}
