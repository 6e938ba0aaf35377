// The answer to one call of mimsy() or its kin.
#include "mimsy/executor/answer.h"

#include "mimsy/engine/helpers.h"
#include "mimsy/english/question.h"
#include "mimsy/english/reading.h"
#include "mimsy/executor/commands.h"
#include "mimsy/language/expressions.h"
#include "mimsy/language/parser.h"
#include "mimsy/overloaded.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/spill.h"
#include "mimsy/text.h"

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

// Null for a command, which is read again under a snapshot of its own. Only that one sees the names
// that this statement has already made.
std::unique_ptr<english::Reading> read_unless_command(const language::Request& request,
                                                      const Database& database, Shape shape) {
  try {
    auto reading = std::make_unique<english::Reading>(request, database);
    return shape == Shape::kLong && plain_query(reading->statement()) == nullptr
               ? nullptr
               : std::move(reading);
  } catch (const Error& error) {
    if (shape != Shape::kLong || !english::is_mistake(error) ||
        !english::looks_like_command(request))
      throw;
    return nullptr;
  }
}

backtest::Report report_for(const language::Query& query, Shape shape) {
  if (query.backtest && shape == Shape::kSummary) {
    throw Error(sqlstate::kUnsupported, "a backtest has no summary")
        .with_hint("For its statistics, call mimsy.backtest().");
  }
  if (shape < Shape::kStatistics) return backtest::Report::kEquity;
  if (!query.backtest) {
    throw Error(sqlstate::kUnsupported, "this is a query, not a backtest")
        .with_hint(R"(A backtest begins with the word "backtest".)");
  }
  if (shape == Shape::kStatistics) return backtest::Report::kStatistics;
  return shape == Shape::kTrades ? backtest::Report::kTrades : backtest::Report::kOrders;
}

Shape shape_to_draw(const language::Query& query) {
  if (query.backtest) return Shape::kStatistics;
  if (query.analysis) return Shape::kSheet;
  if (query.verb == "correlate") return Shape::kCorrelations;
  return query.verb == "summarize" ? Shape::kSummary : Shape::kDrawn;
}

void check_verb(const language::Query& query, Shape shape) {
  const std::string_view verb = shape == Shape::kSheet ? "analyze" : "correlate";
  if ((shape != Shape::kSheet && shape != Shape::kCorrelations) || query.verb == verb) return;
  throw Error(sqlstate::kUnsupported,
              R"(this function takes a query that begins "for each stock {}")", verb);
}

void put_cells(Tuplestorestate* store, TupleDesc columns,
               std::span<const engine::TableSink::Cell> cells) {
  const ScratchContext scratch;
  std::array<Datum, 4> values{};
  std::array<bool, 4> nulls{};
  for (size_t i = 0; i < cells.size(); ++i) {
    values.at(i) = std::visit(Overloaded{[](std::string_view text) { return text_datum(text); },
                                         [](int number) { return Int32GetDatum(number); },
                                         [&](double number) {
                                           nulls.at(i) = !std::isfinite(number);
                                           return Float8GetDatum(number);
                                         }},
                              cells[i]);
  }
  check_for_interrupts();
  call([&] { tuplestore_putvalues(store, columns, values.data(), nulls.data()); });
}

void put_row(Tuplestorestate* store, TupleDesc columns, const SummaryRow& row,
             std::string_view attribute) {
  const ScratchContext scratch;
  const Statistics& s = row.statistics;
  std::array<Datum, 13> values{text_datum(row.key.value_or("")), text_datum(attribute),
                               Int32GetDatum(row.step), Int64GetDatum(s.count),
                               Int64GetDatum(row.dropped)};
  std::array<bool, 13> nulls{!row.key};
  size_t next = 5;
  for (const double figure :
       {s.mean, s.median, s.deviation, s.least, s.most, s.percent_positive, s.t, row.baseline}) {
    nulls[next] = !std::isfinite(figure);
    values[next++] = Float8GetDatum(figure);
  }
  call([&] { tuplestore_putvalues(store, columns, values.data(), nulls.data()); });
}

}  // namespace

const language::Query* plain_query(const language::Statement& statement) {
  const auto* query = std::get_if<language::Query>(&statement);
  return query != nullptr && !query->save ? query : nullptr;
}

const language::Query& require_query(const language::Statement& statement) {
  if (const language::Query* query = plain_query(statement)) return *query;
  throw Error(sqlstate::kUnsupported, "this is a command, not a query")
      .with_hint("Run it with mimsy().");
}

Answer::Answer(const language::Request& request, Shape shape, TupleDesc columns, Mode mode) {
  const bool is_drawn = shape == Shape::kDrawn;
  bool is_command = false;
  retry_while_stale([&] {
    database_ = std::make_unique<Database>(request.datasets.value_or(datasets_setting()));
    const std::unique_ptr<english::Reading> read = read_unless_command(request, *database_, shape);
    is_command = read == nullptr;
    if (is_command) return;
    const english::Reading& reading = *read;
    reading.about([&] {
      const language::Query& query = require_query(reading.statement());
      if (is_drawn) prepare_to_draw(reading, request);
      if (is_drawn) shape = shape_to_draw(query);
      translate(query, shape);
    });
    snapshot_ = call([] { return RegisterSnapshot(GetActiveSnapshot()); });
  });
  if (is_command) {
    database_.reset();
    if (mode != Mode::kExplain) run_command(request);
    return;
  }
  for (const Oid table : database_->tables_for(translation_.uses)) {
    tables_.push_back(call([&] { return relation_open(table, AccessShareLock); }));
  }
  if (shape == Shape::kWide && columns != nullptr) check_columns(layout_, columns);
  if (mode == Mode::kExplain) return;

  const auto& [steps, pass, ordering] = translation_.plan;
  if (ordering.any()) ordered_.emplace(ordering);
  engine::Context context = database_->context();
  context.times_steps = mode == Mode::kAnalyze;
  if (translation_.backtest) {
    backtest_.emplace(translation_.plan, *translation_.backtest, context);
  } else if (translation_.analysis || shape == Shape::kCorrelations) {
    for (const engine::Attribute& attribute : pass.rows().attributes) {
      if (!language::is_series(attribute.value)) {
        throw Error(sqlstate::kTypeMismatch, R"("{}" is a constant, and not a series)",
                    attribute.name);
      }
    }
    table_ = translation_.analysis
                 ? make_sheet_sink(pass.rows(), *translation_.analysis, make_spill)
                 : make_correlation_sink(pass.rows());
    execution_.emplace(translation_.plan, context, *table_);
  } else if (const auto* summary = std::get_if<engine::EventSummary>(&pass.output)) {
    execution_.emplace(translation_.plan, context,
                       summary_.emplace(steps, *summary, SummaryMemory::spilling(make_spill)));
  } else {
    execution_.emplace(translation_.plan, context, rows_.emplace(steps, pass.rows()));
  }
}

void Answer::translate(const language::Query& query, Shape shape) {
  using enum language::Purpose;
  check_verb(query, shape);
  const backtest::Report report = report_for(query, shape);
  translation_ = database_->translate(query, shape == Shape::kWatched   ? kSteadyRows
                                             : shape == Shape::kSummary ? kSummary
                                             : shape == Shape::kSheet   ? kSheet
                                                                        : kRows);
  if (translation_.backtest) translation_.backtest->study.report = report;
  layout_ = report != backtest::Report::kEquity ? Layout::of_report(query, report)
            : shape == Shape::kWide             ? Layout::wide(query)
                                                : Layout::of_values(query);
}

bool Answer::next(RowBlock& block, bool wants_all) {
  if (!rows_ && !backtest_) return false;
  const UsingSnapshot snapshot(snapshot_);
  if (backtest_) return backtest_->next(block, wants_all);
  if (!ordered_) return next_from_engine(block, wants_all);
  while (!has_all_rows_ && !ordered_->is_complete() &&
         next_from_engine(block, !translation_.plan.ordering.keys.empty()))
    ordered_->add(block);
  has_all_rows_ = true;
  return ordered_->pop(block);
}

void Answer::format_with(std::function<void(RowBlock&)> format) {
  if (backtest_) return backtest_->format_with(std::move(format));
  if (!ordered_) rows_->format_with(std::move(format));
}

bool Answer::next_from_engine(RowBlock& block, bool wants_all) {
  while (!rows_->pop(block)) {
    if (!execution_->advance(wants_all)) return false;
  }
  return true;
}

void Answer::finish_table(const engine::TableSink::TakeRow& take) {
  const UsingSnapshot snapshot(snapshot_);
  execution_->finish();
  table_->finish(engine::jobs_with_helpers(database_->context().threads), take);
}

void Answer::finish_summary(const std::function<void(const SummaryRow&)>& take) {
  const UsingSnapshot snapshot(snapshot_);
  execution_->finish();
  const std::vector<std::string>& bands =
      std::get<engine::EventSummary>(translation_.plan.answer.output).bands;
  summary_->summary().finish(
      [&](SummaryRow row) {
        if (!bands.empty()) row.key = bands.at(std::stoul(*row.key) - 1);
        take(row);
      },
      engine::jobs_with_helpers(database_->context().threads));
}

void Answer::store_in(Tuplestorestate* store, TupleDesc columns) {
  if (table_) {
    return finish_table([&](std::initializer_list<engine::TableSink::Cell> row) {
      put_cells(store, columns, row);
    });
  }
  if (summary_) {
    return finish_summary([&](const SummaryRow& row) {
      put_row(store, columns, row, layout_.attributes[row.attribute]);
    });
  }
  TupleTableSlot* row = call([&] { return MakeSingleTupleTableSlot(columns, &TTSOpsVirtual); });
  for (RowReader reader(layout_);
       reader.next(*row, [&](RowBlock& block) { return next(block); });) {
    call([&] { tuplestore_putvalues(store, columns, row->tts_values, row->tts_isnull); });
  }
  call([&] { ExecDropSingleTupleTableSlot(row); });
}

void Answer::close() {
  execution_.reset();
  backtest_.reset();
  database_.reset();
  for (Relation table : tables_) relation_close(table, NoLock);
  UnregisterSnapshot(snapshot_);
}

namespace {

std::optional<language::Constant> constant_of(const JsonbValue& value) {
  if (value.type == jbvString) {
    return language::Constant{false, std::string(value.val.string.val, value.val.string.len)};
  }
  if (value.type != jbvNumeric) return {};
  return language::Constant{true, call([&] { return numeric_normalize(value.val.numeric); })};
}

// Gives `visit` each key and value of an object, or each element of an array.
template <class Visit>
void for_each_in(JsonbContainer* container, Visit visit) {
  JsonbIterator* iterator = call([&] { return JsonbIteratorInit(container); });
  JsonbValue value{};
  while (const auto token = call([&] { return JsonbIteratorNext(&iterator, &value, true); })) {
    check_for_interrupts();
    if (token == WJB_KEY || token == WJB_VALUE || token == WJB_ELEM) visit(token, value);
  }
}

language::ParameterValue value_of(const JsonbValue& json) {
  if (std::optional<language::Constant> constant = constant_of(json)) return {{*constant}};
  if (json.type != jbvBinary || !JsonContainerIsArray(json.val.binary.data)) return {};
  language::ParameterValue list{{}, true};
  for_each_in(json.val.binary.data, [&](JsonbIteratorToken, const JsonbValue& element) {
    if (const auto constant = constant_of(element)) list.constants.push_back(*constant);
  });
  if (list.constants.size() != JsonContainerSize(json.val.binary.data)) return {};
  return list;
}

}  // namespace

language::Request request_of(std::span<const NullableDatum> arguments) {
  const NullableDatum text = arguments[0];
  const NullableDatum parameters = arguments[1];
  if (text.isnull) throw Error(sqlstate::kNullValue, "the query is null");
  language::Request request{text_view(text.value)};
  if (arguments.size() > 2 && !arguments[2].isnull)
    request.datasets = text_view(arguments[2].value);
  if (parameters.isnull) return request;
  Jsonb* json = call([&] { return DatumGetJsonbP(parameters.value); });
  if (!JB_ROOT_IS_OBJECT(json)) {
    throw Error(sqlstate::kBadArgument, "params must be a JSON object")
        .with_hint(R"(Write '{"name": "IBM"}' for :name.)");
  }
  std::string name;
  for_each_in(&json->root, [&](JsonbIteratorToken token, const JsonbValue& value) {
    if (token == WJB_KEY) {
      name = lower(constant_of(value)->text);
    } else if (!request.parameters.emplace(name, value_of(value)).second) {
      throw Error(sqlstate::kAmbiguous, "two parameters are named \"{}\"", abbreviate(name));
    }
  });
  return request;
}

}  // namespace mimsy::postgres
