// The rows that answer a Mimsy query.
#include "mimsy/postgres/answer.h"

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/sources.h"

namespace mimsy::postgres {
namespace {

enum LongColumn { kDate, kSymbol, kAttribute, kValue, kEvent, kStep, kLongColumns };

void check_columns(TupleDesc given, TupleDesc expected) {
  bool same = given->natts == expected->natts;
  for (int i = 0; same && i < given->natts; ++i) {
    same = TupleDescAttr(given, i)->atttypid == TupleDescAttr(expected, i)->atttypid;
  }
  if (same) return;
  std::vector<std::string> columns;
  for (int i = 0; i < given->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(given, i);
    columns.push_back(fmt::format("{} {}", quote_name(NameStr(column->attname)),
                                  call([&] { return format_type_be(column->atttypid); })));
  }
  throw Error(sqlstate::kTypeMismatch, "the column definition list does not match the query")
      .with_hint(fmt::format("Write AS t({}).", fmt::join(columns, ", ")));
}

}  // namespace

language::Translation translate(const NullableDatum* arguments) {
  if (arguments[0].isnull) throw Error(sqlstate::kNullValue, "the query is null");
  language::Translation translation =
      language::translate(text_view(arguments[0].value), *Sources::current());
  for (const std::string& message : translation.notices) notice(message);
  return translation;
}

Answer::Answer(const NullableDatum* arguments, Shape shape, TupleDesc columns)
    : translation_(translate(arguments)), cursor_(translation_.sql), shape_(shape) {
  if (shape == Shape::kWide) check_columns(cursor_.columns(), columns);
  for (const std::string& name : translation_.attributes) attributes_.push_back(text_datum(name));
}

bool Answer::next(Datum* values, bool* nulls) {
  if (shape_ == Shape::kLong) return next_long(values, nulls);
  const TupleTableSlot* row = cursor_.next();
  if (row == nullptr) return false;
  std::copy_n(row->tts_values, cursor_.columns()->natts, values);
  std::copy_n(row->tts_isnull, cursor_.columns()->natts, nulls);
  return true;
}

bool Answer::next_long(Datum* values, bool* nulls) {
  const size_t date = translation_.for_each ? 1 : 0;
  size_t column = 0;
  do {
    if (wide_ == nullptr || attribute_ == attributes_.size()) {
      wide_ = cursor_.next();
      if (wide_ == nullptr) return false;
      attribute_ = 0;
    }
    values[kAttribute] = attributes_[attribute_];
    column = date + ++attribute_;
  } while (wide_->tts_isnull[column]);

  std::fill_n(nulls, kLongColumns, false);
  nulls[kSymbol] = !translation_.for_each;
  values[kSymbol] = wide_->tts_values[0];
  values[kDate] = values[kEvent] = wide_->tts_values[date];
  values[kValue] = wide_->tts_values[column];
  values[kStep] = Int32GetDatum(0);
  return true;
}

}  // namespace mimsy::postgres
