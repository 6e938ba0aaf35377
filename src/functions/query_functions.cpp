// mimsy(), and the other functions that take the text of a query.
#include "mimsy/chart/message.h"
#include "mimsy/chart/svg.h"
#include "mimsy/english/reading.h"
#include "mimsy/executor/answer.h"
#include "mimsy/language/remarks.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// For the calls that the custom scan does not take over (see executor/scan_node.h).
Datum store_answer(FunctionCallInfo fcinfo, Shape shape) {
  const auto* caller = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (caller == nullptr || caller->expectedDesc == nullptr) {
    throw Error(sqlstate::kSyntax, "mimsy.rows() needs a column definition list")
        .with_hint("Write FROM mimsy.rows(...) AS t(date date, close float8).");
  }
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  Answer answer(request_of(fcinfo), shape, result->setDesc);
  answer.store_in(result->setResult, result->setDesc);
  answer.close();
  return 0;
}

chart::Chart chart_for(FunctionCallInfo fcinfo) {
  Answer answer(request_of(fcinfo), Shape::kDrawn);
  chart::Chart chart = answer.draw();
  answer.close();
  return chart;
}

// Gives what `use` makes of the statement that is the function's first argument.
template <class Use>
auto with_reading(FunctionCallInfo fcinfo, Use use) {
  const language::Request request = request_of(fcinfo);
  std::invoke_result_t<Use, const english::Reading&, const Database&> result{};
  retry_while_stale([&] {
    const Database database(request.datasets.value_or(datasets_setting()));
    const english::Reading reading(request, database);
    result = reading.about([&] { return use(reading, database); });
  });
  return result;
}

Datum text_array(std::span<const std::string> texts) {
  std::vector<Datum> items(texts.size());
  std::ranges::transform(texts, items.begin(),
                         [](const std::string& text) { return text_datum(text); });
  return call([&] {
    return PointerGetDatum(construct_array(items.data(), static_cast<int>(items.size()), TEXTOID,
                                           -1, false, TYPALIGN_INT));
  });
}

struct Observations {
  std::vector<std::string> remarks;
  std::vector<std::string_view> units;  // of a query's attributes
  // These two are of a backtest. The second is the currency into which its benchmark is converted.
  std::string benchmark = {};
  std::string currency = {};
};

Observations look_over(const english::Reading& reading, const Database& database) {
  const auto* watch = std::get_if<language::Watch>(&reading.statement());
  const auto* written =
      watch != nullptr ? &watch->query : std::get_if<language::Query>(&reading.statement());
  if (written == nullptr) return {};
  language::Query query = *written;
  Observations findings{resolve(query, database).remarks, {}};
  findings.remarks = joined(std::move(findings.remarks), language::remarks_on(query));
  if (query.backtest) {
    findings.units = {"price", "price", "fraction", "fraction"};
    findings.benchmark = query.backtest->study.benchmark.value_or("");
    if (database.currencies().contains(findings.benchmark))
      findings.currency = query.backtest->study.currency;
    return findings;
  }
  for (const language::Attribute& attribute : query.attributes)
    findings.units.push_back(attribute.expression->unit.name());
  return findings;
}

}  // namespace

MIMSY_FUNCTION(query) { return store_answer(fcinfo, Shape::kLong); }
MIMSY_FUNCTION(rows) { return store_answer(fcinfo, Shape::kWide); }
MIMSY_FUNCTION(watched) { return store_answer(fcinfo, Shape::kWatched); }
MIMSY_FUNCTION(summary) { return store_answer(fcinfo, Shape::kSummary); }

MIMSY_FUNCTION(factor) { return store_answer(fcinfo, Shape::kSheet); }
MIMSY_FUNCTION(correlations) { return store_answer(fcinfo, Shape::kCorrelations); }

MIMSY_FUNCTION(backtest) { return store_answer(fcinfo, Shape::kStatistics); }
MIMSY_FUNCTION(trades) { return store_answer(fcinfo, Shape::kTrades); }
MIMSY_FUNCTION(orders) { return store_answer(fcinfo, Shape::kOrders); }

MIMSY_FUNCTION(sql) {
  return with_reading(fcinfo, [](const english::Reading& reading, const Database& database) {
    const language::Query& query = require_query(reading.statement());
    if (query.backtest) throw Error(sqlstate::kUnsupported, "a backtest cannot be written as SQL");
    return text_datum(language::write_sql(database.translate(query).plan));
  });
}

MIMSY_FUNCTION(reading) {
  return with_reading(fcinfo, [](const english::Reading& reading, const Database& database) {
    return text_datum(english::text_of(reading, look_over(reading, database).remarks));
  });
}

MIMSY_FUNCTION(describe) {
  return with_reading(fcinfo, [&](const english::Reading& reading, const Database& database) {
    const language::Query* query = plain_query(reading.statement());
    const language::Save picture =
        (query != nullptr ? query->picture : std::nullopt).value_or(language::Save{});
    const auto [remarks, units, benchmark, currency] = look_over(reading, database);
    const bool differs = reading.is_english() || !remarks.empty();
    return row_datum(result_row_type(fcinfo),
                     {text_datum(query != nullptr ? query->verb : "command"),
                      text_datum(picture.name.text), BoolGetDatum(picture.replacing),
                      text_datum(query != nullptr ? Layout::wide(*query).definitions() : ""),
                      text_datum(differs ? english::text_of(reading, remarks) : ""),
                      text_datum(fmt::format("{}", fmt::join(units, ","))),
                      BoolGetDatum(query != nullptr && query->has_symbols()), text_datum(benchmark),
                      text_datum(currency)});
  });
}

MIMSY_FUNCTION(absent) {
  const auto absent =
      with_reading(fcinfo, [](const english::Reading& reading, const Database& database) {
        language::Query query = require_query(reading.statement());
        const language::Uses uses = resolve(query, database);
        if (!uses.is_of_latest_date) return std::optional<Datum>();
        const bool has_stocks = query.for_each && uses.market_days != nullptr;
        return std::optional(
            text_array(has_stocks ? uses.market_days->absent : std::vector<std::string>()));
      });
  fcinfo->isnull = !absent;
  return absent.value_or(0);
}

MIMSY_FUNCTION(graph) { return text_datum(chart::to_svg(chart_for(fcinfo))); }
MIMSY_FUNCTION(chart) { return bytes_datum(chart::bytes_of(chart_for(fcinfo))); }

}  // namespace mimsy::postgres
