// Everything that a query can name.
#include "mimsy/executor/database.h"

#include "mimsy/catalog/aliases.h"
#include "mimsy/catalog/objects.h"
#include "mimsy/executor/database_of_call.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/pg/relation.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/carrying.h"
#include "mimsy/shards/gathering.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

namespace {

// Equal for two snapshots only if they see the same.
auto mark_of(const SnapshotData& snapshot) {
  return std::tuple(snapshot.xmin, snapshot.xmax, snapshot.xcnt, snapshot.subxcnt, snapshot.curcid);
}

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

Database::Database(std::string setting)
    : setting_(std::move(setting)), datasets_(datasets_in(setting_)) {}

Database::Database(std::vector<Dataset> datasets) : datasets_(std::move(datasets)) {}

Database::Database(Attached attached, const std::optional<Series>& market_returns)
    : sources_(objects_, std::move(attached)), properties_(sources_, *this, market_returns) {}

ValuePtr Database::read(std::string_view symbol, std::string_view property, fastarray::Focus focus,
                        Shares shares) const {
  check_for_interrupts();
  std::optional<fastarray::ColumnExcerpt> found = properties_.read(symbol, property, focus, shares);
  if (!found) {
    const std::string stored_property = language::require_property(*this, property);
    found =
        properties_.read(language::require_symbol(*this, symbol), stored_property, focus, shares);
  }
  if (!found) return make_value(Series());
  ValuePtr value = make_value(std::move(found->series));
  if (found->range != DayRange{}) {
    value->mark_excerpt(found->range, [self = shared_from_this(), name = std::string(symbol),
                                       column = std::string(property), shares] {
      // A function that was given the excerpt may have taken a snapshot of its own.
      const UsingSnapshot snapshot(self->snapshot_);
      return self->read(name, column, {}, shares);
    });
  }
  return value;
}

std::vector<std::string> Database::stocks() const {
  std::vector<std::string> symbols = sources_.stocks();
  std::erase_if(symbols, [&](const std::string& symbol) {
    return !counts_as_stock(groups_.kind_of(symbol));
  });
  return symbols;
}

Day Database::today() const { return postgres::today(); }

std::optional<std::string> Database::find_symbol(std::string_view name) const {
  if (std::optional<std::string> stored = sources_.find_symbol(name)) return stored;
  const auto only_stored = [&](std::span<const std::string> names) -> std::optional<std::string> {
    std::vector<std::string> found;
    for (const std::string& other : names) {
      if (std::optional<std::string> stored = sources_.find_symbol(other))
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

std::optional<std::string> Database::find_property(std::string_view name) const {
  if (std::optional<std::string> stored = sources_.find_property(name)) return stored;
  if (std::ranges::count(derived_properties(), lower(name)) == 0) return {};
  return sources_.empty() ? std::nullopt : std::optional(lower(name));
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

std::vector<std::string> Database::symbols_held(std::string_view portfolio) const {
  std::vector<std::string> symbols;
  for (const Lot& lot : lots_in(holdings_of(*objects_.find(ObjectKind::kPortfolio, portfolio)))) {
    symbols.push_back(lot.symbol);
  }
  return sorted_unique(std::move(symbols));
}

// Finding those of all stocks takes as long as a screen does, so they are kept until any
// transaction that writes has ended.
Days Database::market_days(const language::Universe& stocks, size_t count) const {
  const std::tuple question(GetUserId(), setting_, std::string(market_symbol()),
                            mark_of(*snapshot_), count);
  static std::optional<std::pair<std::remove_const_t<decltype(question)>, Days>> kept;
  const bool has_written =
      GetTopTransactionIdIfAny() != InvalidTransactionId || snapshot_->curcid != FirstCommandId;
  if (stocks.kind != language::Universe::Kind::kAll || has_written || IsolationIsSerializable() ||
      !sources_.make_public()) {
    return find_market_days(stocks, count);
  }
  if (!kept || kept->first != question) kept = {question, find_market_days(stocks, count)};
  return kept->second;
}

Days Database::find_market_days(const language::Universe& stocks, size_t count) const {
  // A stock that also trades at weekends has more days in the same time.
  const size_t wanted = 2 * count + kFinalDays;
  const auto final_days = [&](std::string_view symbol) {
    const ValuePtr close =
        read(symbol, "close", {{kLastDay, kLastDay}, wanted + 1, true, false}, Shares::kAsStored);
    const Days& days = (close->days().size() < wanted ? whole(close) : close)->days();
    return days.slice(days.size() - std::min(wanted, days.size()), days.size());
  };
  std::vector<Days> days;
  if (stocks.kind == language::Universe::Kind::kGroup) {
    for (const auto& [symbol, stays] : groups_.group(stocks.group)) {
      const Days own = final_days(symbol);
      if (!while_true(own.between({own.empty() ? 0 : own.last() - kFinalDays, kLastDay}), stays)
               .empty())
        days.push_back(own);
    }
  } else {
    using enum language::Universe::Kind;
    for (const std::string& symbol : stocks.kind == kAll           ? this->stocks()
                                     : stocks.kind == kEverySymbol ? sources_.stocks()
                                                                   : stocks.symbols)
      days.push_back(final_days(symbol));
  }
  return mimsy::market_days(days);
}

Days Database::dates_of(const language::Plan& plan) const {
  const ScratchContext scratch;
  language::Plan settled = plan;
  std::list<NamedSection> sections;
  if (Source* sharded = sources_.first_sharded())
    sections = shards::gather_sections(settled, *this, *sharded);
  std::vector<Day> days;
  Cursor cursor(fmt::format("SELECT date FROM ({}) AS answer", language::write_sql(settled)));
  serve_calls_in(cursor, *this);
  while (const TupleTableSlot* row = cursor.next()) days.push_back(clamped_day(row->tts_values[0]));
  cursor.close();
  return Days::of(days);
}

bool Database::is_restated(const language::Read& read) const {
  return !read.raw && sources_.is_restated(read.symbol, read.property);
}

std::vector<std::string> Database::symbols() const {
  return joined(sources_.stocks(), objects_.saved_names(kSavedSeries));
}

std::vector<std::string> Database::properties() const {
  return joined(joined(sources_.columns(), objects_.saved_names(kSavedProperty)),
                {derived_properties().begin(), derived_properties().end()});
}

std::vector<std::string> Database::object_names(ObjectKind kind) const {
  return objects_.names(kind);
}

void Database::explain_absence(bool misspelt) const { sources_.explain_absence(misspelt); }

}  // namespace mimsy::postgres
