// mimsy(), mimsy.sql() and mimsy.rows(): translate a query, and run its SQL.
#include <array>

#include "mimsy/language/translator.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/sources.h"
#include "mimsy/postgres/spi.h"

namespace mimsy::postgres {
namespace {

language::Translation translate_argument(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(0)) throw Error(sqlstate::kNullValue, "the query is null");
  language::Translation translation =
      language::translate(text_view(PG_GETARG_DATUM(0)), *Sources::current());
  for (const std::string& message : translation.notices) notice(message);
  return translation;
}

// Gives a row for each attribute that has a value.
class LongRows {
 public:
  LongRows(const language::Translation& translation, ReturnSetInfo* result)
      : result_(result), date_(translation.for_each ? 1 : 0) {
    for (const std::string& name : translation.attributes) attributes_.push_back(text_datum(name));
  }

  void add(TupleTableSlot* wide) const {
    const Datum date = wide->tts_values[date_];
    std::array<Datum, 6> values{date, wide->tts_values[0], 0, 0, date, Int32GetDatum(0)};
    std::array<bool, 6> nulls{false, date_ == 0};
    for (size_t i = 0; i < attributes_.size(); ++i) {
      if (wide->tts_isnull[date_ + 1 + i]) continue;
      values[2] = attributes_[i];
      values[3] = wide->tts_values[date_ + 1 + i];
      call([&] {
        tuplestore_putvalues(result_->setResult, result_->setDesc, values.data(), nulls.data());
      });
    }
  }

 private:
  ReturnSetInfo* result_;
  size_t date_;
  std::vector<Datum> attributes_;
};

void check_columns(TupleDesc given, TupleDesc expected) {
  bool same = given->natts == expected->natts;
  std::vector<std::string> columns;
  for (int i = 0; i < given->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(given, i);
    same = same && column->atttypid == TupleDescAttr(expected, i)->atttypid;
    columns.push_back(fmt::format("{} {}", quote_name(NameStr(column->attname)),
                                  call([&] { return format_type_be(column->atttypid); })));
  }
  if (same) return;
  throw Error(sqlstate::kTypeMismatch, "the column definition list does not match the query")
      .with_hint(fmt::format("Write AS t({}).", fmt::join(columns, ", ")));
}

}  // namespace
}  // namespace mimsy::postgres

using namespace mimsy;
using namespace mimsy::postgres;

MIMSY_FUNCTION(sql) { return text_datum(translate_argument(fcinfo).sql); }

MIMSY_FUNCTION(query) {
  const language::Translation translation = translate_argument(fcinfo);
  const LongRows rows(translation, call([&] { return compat::materialize(fcinfo); }));
  for_each_row(translation.sql, [&](TupleTableSlot* wide) { rows.add(wide); });
  return 0;
}

MIMSY_FUNCTION(rows) {
  const language::Translation translation = translate_argument(fcinfo);
  const auto* caller = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (caller == nullptr || caller->expectedDesc == nullptr) {
    throw Error(sqlstate::kSyntax, "mimsy.rows() needs a column definition list")
        .with_hint("Write FROM mimsy.rows(...) AS t(date date, close float8).");
  }
  ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  for_each_row(
      translation.sql,
      [&](TupleTableSlot* wide) {
        call([&] { tuplestore_puttupleslot(result->setResult, wide); });
      },
      [&](TupleDesc given) { check_columns(given, result->setDesc); });
  return 0;
}
