// The rows that answer a Mimsy query.
#include "mimsy/executor/answer.h"

#include "mimsy/executor/commands.h"
#include "mimsy/language/parser.h"
#include "mimsy/pg/datums.h"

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

const language::Query* plain_query(const language::Statement& statement) {
  const auto* query = std::get_if<language::Query>(&statement);
  return query != nullptr && !query->save ? query : nullptr;
}

language::Statement parse_statement(const language::Request& request, bool allows_commands) {
  language::Statement statement = language::parse(request, today());
  if (allows_commands || plain_query(statement) != nullptr) return statement;
  throw Error(sqlstate::kUnsupported, "this is a command, not a query")
      .with_hint("Run it with mimsy().");
}

}  // namespace

language::Translation translate(language::Query query, const Database& database,
                                language::Purpose purpose) {
  if (query.for_each && database.sources().empty()) database.explain_absence(false);
  language::Translation translation = language::translate(std::move(query), database, purpose);
  database.sources().expect(translation.uses);
  database.sources().lock_for(
      translation.uses,
      translation.plan.steps.calls("stocks") || translation.plan.steps.calls("stocks_and_funds"));
  for (const std::string& message : translation.notices) notice(message);
  return translation;
}

language::Translation translate(const language::Query& query) {
  language::Translation translation;
  retry_while_stale([&] { translation = translate(query, *std::make_shared<Database>()); });
  return translation;
}

language::Query parse_query(const language::Request& request) {
  return std::get<language::Query>(parse_statement(request, false));
}

Answer::Answer(const language::Request& request, Shape shape, TupleDesc columns) : shape_(shape) {
  using enum language::Purpose;
  const auto purpose = shape == Shape::kWatched   ? kSteadySeries
                       : shape == Shape::kSummary ? kSummary
                                                  : kSeries;
  language::about_text(request.text, [&] {
    const language::Statement statement = parse_statement(request, shape == Shape::kLong);
    const language::Query* query = plain_query(statement);
    if (query == nullptr) return run_command(statement, request);
    retry_while_stale([&] {
      database_ = std::make_shared<Database>(request.datasets.value_or(datasets_setting()));
      translation_ = translate(*query, *database_, purpose);
      snapshot_ = call([] { return RegisterSnapshot(GetActiveSnapshot()); });
    });
  });
  if (!database_) return;

  const UsingSnapshot snapshot(snapshot_);
  for (const Oid table : database_->sources().tables_for(translation_.uses)) {
    tables_.push_back(call([&] { return relation_open(table, AccessShareLock); }));
  }
  if (shape == Shape::kWide) check_columns(layout(), columns);
  leader_.emplace(translation_, *database_);
  if (Source* sharded = database_->sources().first_sharded()) {
    if (gathering_.emplace(translation_, *database_, *sharded).has_stocks()) return;
  }
  evaluation_.emplace(translation_, *database_);
}

Layout Answer::layout() const {
  return shape_ == Shape::kWide ? wide_layout(translation_) : long_layout(translation_);
}

void Answer::close() {
  if (evaluation_) evaluation_->close();
  if (gathering_) gathering_->close();
  for (Relation table : tables_) relation_close(table, NoLock);
  database_.reset();
  UnregisterSnapshot(snapshot_);
}

bool Answer::next_at_once(RowBlock& block) { return advance(block, true); }

bool Answer::next(RowBlock& block, bool wants_all) {
  if (!kept_.empty()) {
    kept_.pop(block);
    return true;
  }
  if (!advance(block, wants_all)) return false;
  for (RowBlock later; leader_->has_workers() && advance(later, true);) kept_.push(later);
  return true;
}

bool Answer::advance(RowBlock& block, bool may_share) {
  if (!database_) return false;
  const UsingSnapshot snapshot(snapshot_);
  if (!evaluation_) return gathering_->next(block, may_share);
  leader_->allow_workers(may_share);
  return leader_->next(*evaluation_, block);
}

void Answer::add_to(Summary& summary) {
  const UsingSnapshot snapshot(snapshot_);
  if (!evaluation_) return gathering_->add_to(summary);
  leader_->allow_workers(true);
  evaluation_->add_to(summary, *leader_);
}

}  // namespace mimsy::postgres
