// The rows that answer a Mimsy query.
#include "mimsy/postgres/answer.h"

#include "mimsy/language/parser.h"
#include "mimsy/postgres/commands.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"

namespace mimsy::postgres {
namespace {

void check_columns(TupleDesc given, TupleDesc expected) {
  bool same = given->natts == expected->natts;
  for (int i = 0; same && i < given->natts; ++i) {
    same = TupleDescAttr(given, i)->atttypid == TupleDescAttr(expected, i)->atttypid;
  }
  if (same) return;
  throw Error(sqlstate::kTypeMismatch, "the column definition list does not match the query")
      .with_hint(fmt::format("Write AS t({}).", column_definitions(given)));
}

// Nothing for a command, once `on_command` has had it.
std::optional<language::Translation> take_statement(const language::Request& request,
                                                    language::Purpose purpose,
                                                    void (*on_command)(const language::Statement&,
                                                                       const language::Request&)) {
  return language::about_text(request.text, [&]() -> std::optional<language::Translation> {
    language::Statement statement = language::parse(request, today());
    auto* query = std::get_if<language::Query>(&statement);
    if (query != nullptr && !query->save) return postgres::translate(std::move(*query), purpose);
    on_command(statement, request);
    return {};
  });
}

}  // namespace

std::string column_definitions(TupleDesc columns) {
  std::vector<std::string> definitions;
  for (int i = 0; i < columns->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(columns, i);
    definitions.push_back(fmt::format("{} {}", quote_name(NameStr(column->attname)),
                                      call([&] { return format_type_be(column->atttypid); })));
  }
  return fmt::format("{}", fmt::join(definitions, ", "));
}

language::Translation translate(language::Query query, language::Purpose purpose) {
  const std::shared_ptr<const Database> database = Database::current();
  if (query.for_each && database->sources().empty()) database->explain_absence(false);
  language::Translation translation = language::translate(std::move(query), *database, purpose);
  database->sources().expect(translation.uses);
  for (const std::string& message : translation.notices) notice(message);
  return translation;
}

language::Translation translate_text(const language::Request& request, language::Purpose purpose) {
  return *take_statement(request, purpose,
                         [](const language::Statement&, const language::Request&) {
                           throw Error(sqlstate::kUnsupported, "this is a command, not a query")
                               .with_hint("Run it with mimsy().");
                         });
}

Answer::Answer(const language::Request& request, Shape shape, TupleDesc columns) : shape_(shape) {
  const Database::InUse in_use(database_);
  using enum language::Purpose;
  const auto purpose = shape == Shape::kWatched   ? kSteadyRows
                       : shape == Shape::kSummary ? kSummary
                                                  : kRows;
  auto translation = shape == Shape::kLong ? take_statement(request, purpose, run_command)
                                           : translate_text(request, purpose);
  if (!translation) return;
  translation_ = std::move(*translation);
  for (const Oid table : database_->sources().tables_for(translation_.uses)) {
    tables_.push_back(call([&] { return relation_open(table, NoLock); }));
  }
  cursor_.emplace(translation_.sql);
  if (shape == Shape::kWide) check_columns(cursor_->columns(), columns);
  for (const std::string& name : translation_.attributes) attributes_.push_back(text_datum(name));
}

void Answer::close() {
  if (cursor_) cursor_->close();
  for (Relation table : tables_) relation_close(table, NoLock);
  database_.reset();
}

bool Answer::next(Datum* values, bool* nulls) {
  if (!cursor_) return false;
  const Database::InUse in_use(database_);
  if (shape_ != Shape::kWide) return next_long(values, nulls);
  const TupleTableSlot* row = cursor_->next();
  if (row == nullptr) return false;
  std::copy_n(row->tts_values, cursor_->columns()->natts, values);
  std::copy_n(row->tts_isnull, cursor_->columns()->natts, nulls);
  return true;
}

void Answer::for_each_wide(const std::function<void(const TupleTableSlot&)>& visit) {
  const Database::InUse in_use(database_);
  while (const TupleTableSlot* row = cursor_->next()) visit(*row);
}

bool Answer::next_long(Datum* values, bool* nulls) {
  const size_t event = translation_.for_each ? 1 : 0;
  const size_t date = event + (translation_.repeats ? 2 : 0);
  size_t column = 0;
  do {
    if (wide_ == nullptr || attribute_ == attributes_.size()) {
      wide_ = cursor_->next();
      if (wide_ == nullptr) return false;
      attribute_ = 0;
    }
    values[kAttributeColumn] = attributes_[attribute_];
    column = date + ++attribute_;
  } while (wide_->tts_isnull[column]);

  std::fill_n(nulls, kLongColumns, false);
  nulls[kSymbolColumn] = !translation_.for_each;
  values[kSymbolColumn] = wide_->tts_values[0];
  values[kDateColumn] = wide_->tts_values[date];
  values[kEventColumn] = wide_->tts_values[event];
  values[kValueColumn] = wide_->tts_values[column];
  values[kStepColumn] = translation_.repeats ? wide_->tts_values[event + 1] : Int32GetDatum(0);
  return true;
}

}  // namespace mimsy::postgres
