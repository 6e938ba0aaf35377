// The rows that answer a Mimsy query.
#include "mimsy/postgres/answer.h"

#include "mimsy/language/parser.h"
#include "mimsy/postgres/commands.h"
#include "mimsy/postgres/datums.h"

namespace mimsy::postgres {
namespace {

void check_columns(const Layout& given, TupleDesc expected) {
  bool same = std::ssize(given.columns) == expected->natts;
  for (int i = 0; same && i < expected->natts; ++i) {
    same = given.columns[i].type() == TupleDescAttr(expected, i)->atttypid;
  }
  if (same) return;
  throw Error(sqlstate::kTypeMismatch, "the column definition list does not match the query")
      .with_hint(fmt::format("Write AS t({}).", given.definitions()));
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
  const auto purpose = shape == Shape::kWatched   ? kSteadySeries
                       : shape == Shape::kSummary ? kSummary
                                                  : kSeries;
  auto translation = shape == Shape::kLong ? take_statement(request, purpose, run_command)
                                           : translate_text(request, purpose);
  if (!translation) return;
  translation_ = std::move(*translation);
  for (const Oid table : database_->sources().tables_for(translation_.uses)) {
    tables_.push_back(call([&] { return relation_open(table, NoLock); }));
  }
  if (shape == Shape::kWide) check_columns(layout(), columns);
  if (Source* sharded = database_->sources().first_sharded()) {
    if (gathering_.emplace(translation_, *database_, *sharded).has_stocks()) return;
  }
  evaluation_.emplace(translation_);
}

Layout Answer::layout() const {
  return shape_ == Shape::kWide ? wide_layout(translation_) : long_layout(translation_);
}

void Answer::close() {
  if (evaluation_) evaluation_->close();
  if (gathering_) gathering_->close();
  for (Relation table : tables_) relation_close(table, NoLock);
  database_.reset();
}

bool Answer::next_at_once(RowBlock& block) { return advance(block, true); }

bool Answer::next(RowBlock& block, bool wants_all) {
  if (!kept_.empty()) {
    kept_.pop(block);
    return true;
  }
  if (!advance(block, wants_all)) return false;
  for (RowBlock later; leader_.has_workers() && advance(later, true);) kept_.push(later);
  return true;
}

bool Answer::advance(RowBlock& block, bool may_share) {
  const Database::InUse in_use(database_);
  if (!evaluation_) return gathering_ && gathering_->next(block, may_share);
  leader_.allow_workers(may_share);
  return leader_.next(*evaluation_, block);
}

void Answer::add_to(Summary& summary) {
  const Database::InUse in_use(database_);
  if (!evaluation_) return gathering_->add_to(summary);
  leader_.allow_workers(true);
  evaluation_->add_to(summary, leader_);
}

}  // namespace mimsy::postgres
