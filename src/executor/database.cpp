// Everything that a query can name or read.
#include "mimsy/executor/database.h"

#include "mimsy/catalog/filings.h"
#include "mimsy/catalog/portfolios.h"
#include "mimsy/engine/execution.h"
#include "mimsy/packing/flat_series.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/pg/snapshots.h"
#include "mimsy/pg/spill.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/period.h"
#include "mimsy/series/series.h"
#include "mimsy/shards/sharded_source.h"
#include "mimsy/sources/attachments.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

namespace {

language::RelationColumn::Type type_of(Oid type) {
  using enum language::RelationColumn::Type;
  switch (call([&] { return getBaseType(type); })) {
    case DATEOID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID: return kDate;
    case BOOLOID: return kBoolean;
    default: return is_number_type(type) ? kNumber : kOther;
  }
}

}  // namespace

Database::Database(std::vector<Dataset> datasets)
    : datasets_(std::move(datasets)),
      market_(open_attached(datasets_, shards::open_with_shards),
              {postgres::today(), make_spill, [this] { return index_returns(); },
               [this] { return list_saved_series(objects_); },
               [this] { return groups_.read_currencies(); },
               std::make_shared<CatalogFilings>(showing_lists(datasets_))}) {}

std::vector<Oid> Database::tables_for(const language::Uses& uses) const {
  std::vector<Oid> tables;
  for (const Source* source : market_.having_any(uses.properties))
    tables.push_back(source->shape().table);
  return tables;
}

language::Translation Database::translate(const language::Query& query,
                                          language::Purpose purpose) const {
  if (query.for_each && market_.empty()) explain_absence(false);
  language::Translation translation = language::translate(query, *this, purpose);
  market_.prepare(translation.uses.properties, translation.lists_symbols);
  for (const std::string& message : translation.notices) notice(message);
  return translation;
}

engine::Context Database::context() const { return {market_, this, &threads_, make_spill}; }

Series Database::index_returns() const {
  const std::optional<std::string> symbol = find_symbol(market_symbol());
  if (!symbol && !market_.find_column("beta")) {
    throw Error(sqlstate::kUnknownObject, "beta needs the market, but there is no symbol \"{}\"",
                market_symbol())
        .with_hint("Load it, or name another with SET mimsy.market.");
  }
  return symbol ? Stock(market_, *symbol).whole("ret") : Series();
}

const std::vector<std::string>& Database::stocks_and_funds() const {
  return stocks_and_funds_.get([&] {
    std::vector<std::string> symbols = market_.symbols();
    std::erase_if(symbols, [&](const std::string& symbol) { return !is_stock_or_fund(symbol); });
    return symbols;
  });
}

std::optional<std::string> Database::find_symbol(std::string_view name) const {
  if (std::optional<std::string> stored = market_.find_symbol(name)) return stored;
  const auto only_stored = [&](std::span<const std::string> names) -> std::optional<std::string> {
    std::vector<std::string> found;
    for (const std::string& other : names) {
      if (std::optional<std::string> stored = market_.find_symbol(other))
        found.push_back(std::move(*stored));
    }
    return found.empty() ? std::nullopt : std::optional(only_meaning(name, std::move(found)));
  };
  const std::vector<std::string> names{std::string(name)};
  const std::vector<std::string> symbols = aliases().symbols_of(names)[lower(name)];
  if (std::optional<std::string> stored = only_stored(symbols)) return stored;
  // The prices may be stored under one of the aliases, as CRSP's are.
  return only_stored(aliases().aliases_of(joined(symbols, names)));
}

std::optional<language::NamedObject> Database::find_object(ObjectKind kind,
                                                           std::string_view name) const {
  const Object* object = objects_.find(kind, name);
  if (object == nullptr) return {};
  return language::NamedObject{object->name, object->body};
}

std::optional<language::RelationShape> Database::find_relation(std::string_view name) const {
  const Oid id = relation_named(parse_relation_name(name));
  if (id == InvalidOid) return {};
  // The atom's errors would otherwise describe the columns.
  if (!may_read_any_column(id)) throw denial_for(id);
  require_current(id);
  const OpenRelation relation(id, NoLock);

  const Object* saved = objects_.find(ObjectKind::kSaved, name_of(relation));
  language::RelationShape shape{
      qualified_name(id),
      {},
      saved != nullptr && saved->relation == id && saved->body == kSavedSeries};
  for (int i = 0; i < RelationGetNumberOfAttributes(relation); ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(RelationGetDescr(relation), i);
    if (!column->attisdropped) {
      shape.columns.push_back({quote_name(NameStr(column->attname)), type_of(column->atttypid)});
    }
  }
  return shape;
}

language::UserAggregate Database::function_of(const language::NamedObject& aggregate) const {
  const Oid function = call([&] {
    return DatumGetObjectId(
        DirectFunctionCall1(regprocedurein, CStringGetDatum(aggregate.body.c_str())));
  });
  const char* name = call([&] { return get_func_name(function); });
  if (name == nullptr) {
    throw Error(sqlstate::kUnknownFunction, "aggregate \"{}\" has no function", aggregate.name);
  }
  return {qualified_name(call([&] { return get_func_namespace(function); }), name),
          call([&] { return get_func_prokind(function); }) != PROKIND_AGGREGATE};
}

// A ledger may have traded what has no prices, but a holding must have some.
Database::OpenPortfolio Database::open(std::vector<Entry> entries) const {
  OpenPortfolio portfolio{std::move(entries), {}};
  std::map<std::string, std::string> stored{{"", ""}};
  for (size_t i = 0; i < portfolio.entries.size(); ++i) {
    Entry& entry = portfolio.entries[i];
    const auto [spelling, is_new] = stored.try_emplace(entry.symbol);
    if (is_new) {
      spelling->second = entry.action == Entry::Action::kHolding
                             ? language::require_symbol(*this, entry.symbol)
                             : find_symbol(entry.symbol).value_or(entry.symbol);
    }
    entry.symbol = spelling->second;
    if (!entry.symbol.empty()) portfolio.places[entry.symbol].push_back(i);
  }
  return portfolio;
}

const Database::OpenPortfolio& Database::portfolio(std::string_view name) const {
  return portfolios_.get(
      name, [&] { return open(entries_of(*objects_.find(ObjectKind::kPortfolio, name))); });
}

std::vector<std::string> Database::symbols_held(std::string_view name) const {
  std::vector<std::string> symbols;
  for (const auto& [symbol, places] : portfolio(name).places) symbols.push_back(symbol);
  return symbols;
}

Series Database::series_of(const engine::PortfolioSeries& step) const {
  const auto& [entries, places] = portfolio(step.portfolio);
  std::vector<Entry> own;
  if (step.is_of_stock && places.contains(*step.symbol)) {
    for (const size_t place : places.at(*step.symbol)) own.push_back(entries[place]);
  }
  const std::span<const Entry> wanted = step.is_of_stock ? own : entries;
  std::string own_currency = objects_.find(ObjectKind::kPortfolio, step.portfolio)->body;
  if (own_currency.empty() && step.currency.empty()) own_currency = sole_currency(wanted, market_);
  return portfolio_series(step.function, wanted,
                          {own_currency, step.currency.empty() ? own_currency : step.currency},
                          market_);
}

Series Database::series_of(std::string_view function, std::vector<Entry> holdings) const {
  const std::vector<Entry> entries = open(std::move(holdings)).entries;
  return portfolio_series(function, entries, {"", sole_currency(entries, market_)}, market_);
}

std::string select_for(const engine::SqlExpression& expression) {
  return "SELECT " + expression.before + (expression.input ? "$1" : "") + expression.after;
}

engine::Frame::Result Database::run_sql(const engine::SqlExpression& expression,
                                        const ValuePtr& input) const {
  const std::string sql = select_for(expression);
  if (!planned_.contains(sql)) {
    const InContext context(memory_);
    planned_.try_emplace(sql, sql, input != nullptr ? series_type() : InvalidOid);
  }
  const ScratchContext scratch;
  Cursor cursor(planned_.at(sql), input != nullptr ? series_datum(input) : 0);
  const Datum value = cursor.next()->tts_values[0];
  engine::Frame::Result result;
  if (expression.by_symbol) {
    const packing::ByteView bytes = bytes_view(value);
    result = std::make_shared<engine::KeyedSeries>(engine::KeyedSeries{
        std::bind_front(packing::series_in_panel, packing::Bytes(bytes.begin(), bytes.end()))});
  } else {
    result = make_value(whole_value(value)->series());
  }
  cursor.close();
  return result;
}

// Finding the days of all stocks takes as long as a screen does, so they are kept until the stocks
// or their closes change.
std::shared_ptr<const language::MarketDays> Database::market_days(const language::Universe& stocks,
                                                                  size_t count) const {
  if (stocks.kind != language::Universe::Kind::kAll) return find_market_days(stocks, count);
  const std::vector<std::string>& symbols = stocks_and_funds();
  // For each table with closes: its dataset's place, the table, the column and the version.
  std::vector<std::tuple<size_t, Oid, AttrNumber, uint64_t>> closes;
  for (size_t place = 0; place < market_.datasets().size(); ++place) {
    for (const auto& source : market_.datasets()[place].sources) {
      const SourceShape& shape = source->shape();
      const std::optional<size_t> close = shape.find("close");
      if (!close) continue;
      const std::optional<uint64_t> version = source->version();
      if (!version) return find_market_days(stocks, count);
      closes.emplace_back(place, shape.table, shape.properties[*close].column, *version);
    }
  }
  // A symbol with no closes of its own takes those of a saved series that has its name.
  for (const std::string& saved : objects_.saved_names(kSavedSeries)) {
    if (std::ranges::any_of(symbols, std::bind_front(same_word, saved)))
      return find_market_days(stocks, count);
  }
  const auto question = std::tie(closes, symbols, count);
  static std::optional<std::pair<std::tuple<decltype(closes), std::vector<std::string>, size_t>,
                                 std::shared_ptr<const language::MarketDays>>>
      kept;
  if (!kept || kept->first != question) kept = {question, find_market_days(stocks, count)};
  return kept->second;
}

std::shared_ptr<const language::MarketDays> Database::find_market_days(
    const language::Universe& stocks, size_t count) const {
  // A stock that also trades at weekends has more days in the same time.
  const size_t wanted = 2 * count + kFinalDays;
  const auto final_days = [&](std::string_view symbol) {
    const ValuePtr close =
        read_value(make_pooled<Stock>(market_, symbol), "close",
                   {{kLastDay, kLastDay}, wanted + 1, true, false}, {Shares::kAsStored});
    const Days& days = (close->days().size() < wanted ? whole(close) : close)->days();
    return days.slice(days.size() - std::min(wanted, days.size()), days.size());
  };
  std::vector<const std::string*> symbols;
  std::vector<Days> days;
  const auto add = [&](const std::string& symbol, const Days& own) {
    if (own.empty()) return;
    symbols.push_back(&symbol);
    days.push_back(own);
  };
  const std::vector<std::string> every =
      stocks.kind == language::Universe::Kind::kEverySymbol ? market_.symbols() : stocks.symbols;
  if (stocks.kind == language::Universe::Kind::kGroup) {
    for (const auto& [symbol, stays] : groups_.group(stocks.group)) {
      const Days own = final_days(symbol);
      if (!while_true(own.between({own.empty() ? 0 : own.last() - kFinalDays, kLastDay}), stays)
               .empty())
        add(symbol, own);
    }
  } else {
    for (const std::string& symbol :
         stocks.kind == language::Universe::Kind::kAll ? stocks_and_funds() : every)
      add(symbol, final_days(symbol));
  }
  language::MarketDays found{mimsy::market_days(days), days.size()};
  for (size_t i = 0; i < days.size(); ++i) {
    if (!days[i].contains(found.days.last())) found.absent.push_back(*symbols[i]);
    if (days[i].last() < found.days.last()) ++found.ending_earlier;
  }
  return std::make_shared<language::MarketDays>(std::move(found));
}

bool Database::is_filed(const language::Read& read) const {
  if (!market_.find_filed(read.property)) return false;
  return !same_word(read.property, "close") ||
         (read.symbol && !market_.read_filed("close", {&*read.symbol, 1}).empty());
}

bool Database::is_priced(const std::string& symbol) const {
  const SymbolKind kind = groups_.kind_of(symbol);
  const Object* saved = objects_.find(ObjectKind::kSaved, symbol);
  return kind != SymbolKind::kRate && kind != SymbolKind::kFactor &&
         (saved == nullptr || saved->body != kSavedSeries);
}

Days Database::dates_of(const engine::Plan& plan) const {
  engine::RowSink sink(plan.steps, plan.answer.rows());
  engine::Execution(plan, context(), sink).finish();
  Days days;
  for (RowBlock block; sink.pop(block);) days = days | Days::of(block.dates);
  return days;
}

bool Database::is_restated(const language::Read& read) const {
  if (read.view.shares == Shares::kAsStored) return false;
  return read.symbol ? Stock(market_, *read.symbol).is_restated(read.property)
                     : Stock::is_any_restated(market_, read.property);
}

std::vector<std::string> Database::symbols() const {
  return joined(market_.symbols(), objects_.saved_names(kSavedSeries));
}

std::vector<std::string> Database::properties() const {
  return joined(joined(joined(market_.columns(), market_.filed_properties()),
                       objects_.saved_names(kSavedProperty)),
                {derived_properties().begin(), derived_properties().end()});
}

}  // namespace mimsy::postgres
