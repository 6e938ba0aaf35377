// mimsy(), and the other functions that give the rows or the SQL of a query.
#include "mimsy/executor/answer.h"
#include "mimsy/executor/requests.h"
#include "mimsy/executor/row_reader.h"
#include "mimsy/language/parser.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/set_returning.h"

using namespace mimsy;
using namespace mimsy::postgres;

namespace {

// For the calls that cannot stream (see streaming.h).
Datum store_answer(FunctionCallInfo fcinfo, Shape shape) {
  const auto* caller = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (caller == nullptr || caller->expectedDesc == nullptr) {
    throw Error(sqlstate::kSyntax, "mimsy.rows() needs a column definition list")
        .with_hint("Write FROM mimsy.rows(...) AS t(date date, close float8).");
  }
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  TupleTableSlot* row =
      call([&] { return MakeSingleTupleTableSlot(result->setDesc, &TTSOpsVirtual); });
  Answer answer(request_of(fcinfo), shape, result->setDesc);
  RowReader reader(answer.layout());
  while (reader.next(*row, [&](RowBlock& block) { return answer.next_at_once(block); })) {
    call([&] {
      tuplestore_putvalues(result->setResult, result->setDesc, row->tts_values, row->tts_isnull);
    });
  }
  answer.close();
  call([&] { ExecDropSingleTupleTableSlot(row); });
  return 0;
}

}  // namespace

MIMSY_FUNCTION(sql) {
  const language::Request request = request_of(fcinfo);
  return language::about_text(
      request.text, [&] { return text_datum(postgres::translate(parse_query(request)).sql); });
}
MIMSY_FUNCTION(statement) {
  const language::Request request = request_of(fcinfo);
  return language::about_text(request.text, [&] {
    const language::Statement statement = language::parse(request, today());
    const auto* query = std::get_if<language::Query>(&statement);
    const bool is_command = query == nullptr || query->save;
    const bool has_rows = !is_command && query->verb == "select";
    const language::Save picture =
        (is_command ? std::nullopt : query->picture).value_or(language::Save{});
    const language::Translation select =
        has_rows ? postgres::translate(*query) : language::Translation{};
    return row_datum(result_row_type(fcinfo),
                     {text_datum(is_command ? "command" : query->verb), text_datum(select.sql),
                      text_datum(picture.name.text), BoolGetDatum(picture.replacing),
                      text_datum(has_rows ? wide_layout(select).definitions() : "")});
  });
}

MIMSY_FUNCTION(query) { return store_answer(fcinfo, Shape::kLong); }
MIMSY_FUNCTION(rows) { return store_answer(fcinfo, Shape::kWide); }

MIMSY_FUNCTION(watched) { return store_answer(fcinfo, Shape::kWatched); }

std::optional<Shape> mimsy::postgres::shape_of(PGFunction function) {
  if (function == mimsy_query) return Shape::kLong;
  return function == mimsy_rows ? std::optional(Shape::kWide) : std::nullopt;
}
