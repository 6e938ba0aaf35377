// mimsy(), and the other functions that take the text of a query.
#include "mimsy/chart/collector.h"
#include "mimsy/chart/svg.h"
#include "mimsy/executor/answer.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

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

}  // namespace

MIMSY_FUNCTION(query) { return store_answer(fcinfo, Shape::kLong); }
MIMSY_FUNCTION(rows) { return store_answer(fcinfo, Shape::kWide); }
MIMSY_FUNCTION(watched) { return store_answer(fcinfo, Shape::kWatched); }
MIMSY_FUNCTION(summary) { return store_answer(fcinfo, Shape::kSummary); }

MIMSY_FUNCTION(sql) {
  const language::Request request = request_of(fcinfo);
  std::string sql;
  language::about_text(request.text, [&] {
    const language::Query query = parse_query(request);
    retry_while_stale([&] { sql = language::write_sql(Database().translate(query).plan); });
  });
  return text_datum(sql);
}

MIMSY_FUNCTION(describe) {
  const language::Request request = request_of(fcinfo);
  return language::about_text(request.text, [&] {
    const language::Statement statement = language::parse(request, today());
    const language::Query* query = plain_query(statement);
    const language::Save picture =
        (query != nullptr ? query->picture : std::nullopt).value_or(language::Save{});
    return row_datum(result_row_type(fcinfo),
                     {text_datum(query != nullptr ? query->verb : "command"),
                      text_datum(picture.name.text), BoolGetDatum(picture.replacing),
                      text_datum(query != nullptr ? Layout::wide(*query).definitions() : "")});
  });
}

MIMSY_FUNCTION(graph) {
  const language::Request request = request_of(fcinfo);
  Answer answer(request, Shape::kDrawn);
  const std::vector<std::string>& attributes = answer.layout().attributes;
  chart::Collector collector(attributes);
  for (RowBlock block; answer.next(block);) {
    for_each_value(block, [&](size_t row, size_t attribute) {
      collector.add({block.dates[row], block.symbol_of(row), attributes[attribute],
                     block.values[attribute][row], block.step_of(row)});
    });
  }
  answer.close();
  for (const std::string& name : collector.empty_attributes()) {
    notice(fmt::format("\"{}\" has no values to draw", name));
  }
  return text_datum(chart::to_svg(collector.finish(), language::title_of(request, today())));
}

}  // namespace mimsy::postgres
