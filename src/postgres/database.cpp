// Everything that a query can name.
#include "mimsy/postgres/database.h"

#include "mimsy/language/sql_text.h"
#include "mimsy/language/sql_writer.h"
#include "mimsy/postgres/aliases.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/privileges.h"
#include "mimsy/series/carrying.h"
#include "mimsy/series/market_days.h"
#include "mimsy/shards/gathering.h"

namespace mimsy::postgres {

// Equal for two snapshots of one transaction only if they see the same.
struct SnapshotMark {
  TransactionId xmin;
  TransactionId xmax;
  uint32 running;
  int32 running_subtransactions;
  CommandId command;

  bool operator==(const SnapshotMark&) const = default;
};

namespace {

SnapshotMark current_snapshot_mark() {
  if (!ActiveSnapshotSet()) throw Error(sqlstate::kWrongState, "cannot read without a snapshot");
  const SnapshotData& snapshot = *GetActiveSnapshot();
  return {snapshot.xmin, snapshot.xmax, snapshot.xcnt, snapshot.subxcnt, snapshot.curcid};
}

// Policies and views can depend on settings, so no statement may use what another has read. Each
// has its own copy of a snapshot, which is numbered here in a field that only dirty snapshots use.
uint32 current_statement() {
  static uint32 count = 0;
  uint32& number = GetActiveSnapshot()->speculativeToken;
  if (number == 0) number = ++count;
  return number;
}

// Advances whenever locks may have been released, or a table, privilege or role has changed.
uint64_t generation = 0;

std::shared_ptr<const Database> cached;
uint64_t cached_generation = 0;
const std::shared_ptr<const Database>* in_use = nullptr;

void forget() {
  ++generation;
  cached.reset();
}

// The rest must come from the same state of the database as the excerpt did.
ValuePtr read_rest(const SnapshotMark& mark, const std::string& symbol, const std::string& property,
                   Shares shares) {
  if (mark != current_snapshot_mark()) {
    throw Error(sqlstate::kWrongState, "a series read with a margin has outlived its query");
  }
  return Database::current()->read(symbol, property, {}, shares);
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

struct Database::Circumstances {
  Oid user = GetUserId();
  SnapshotMark snapshot = current_snapshot_mark();
  uint32 statement = current_statement();
  std::string market{market_symbol()};

  bool operator==(const Circumstances&) const = default;
};

Database::Database() : Database(open_attached(), {}) {}

Database::Database(Attached attached, const std::optional<Series>& market_returns)
    : circumstances_(std::make_unique<Circumstances>()),
      sources_(objects_, std::move(attached)),
      properties_(sources_, *this, market_returns) {}

Database::~Database() = default;

Database::InUse::InUse(const std::shared_ptr<const Database>& database)
    : previous_(std::exchange(in_use, &database)) {}
Database::InUse::~InUse() { in_use = previous_; }

std::shared_ptr<const Database> Database::current() {
  const Circumstances now;
  if (in_use != nullptr && *(*in_use)->circumstances_ == now) return *in_use;
  if (!cached || cached_generation != generation || *cached->circumstances_ != now) {
    const uint64_t before = generation;
    cached = std::make_shared<Database>();
    cached_generation = before;
  }
  return cached;
}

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
    value->mark_excerpt(found->range,
                        std::bind_front(read_rest, current_snapshot_mark(), std::string(symbol),
                                        std::string(property), shares));
  }
  return value;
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
  const std::vector<std::string> symbols = symbols_of_aliases(names)[lower(name)];
  if (std::optional<std::string> stored = only_stored(symbols)) return stored;
  // The prices may be stored under one of the aliases, as CRSP's are.
  return only_stored(aliases_of_symbols(joined(symbols, names)));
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
  const OpenRelation relation(id, NoLock);
  // The atom's errors would otherwise describe the columns.
  if (!may_read_any_column(relation)) throw denial_for(relation);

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
  return texts_of(
      fmt::format("SELECT symbol FROM mimsy.holdings WHERE symbol IS NOT NULL AND portfolio "
                  "OPERATOR(pg_catalog.=) {}",
                  language::sql_string(portfolio)));
}

// Finding those of all stocks takes as long as a screen does, so they are kept until any
// transaction that writes has ended.
Days Database::market_days(const language::Universe& stocks, size_t count) const {
  const std::tuple question(circumstances_->user, circumstances_->snapshot, count);
  static std::optional<std::pair<std::remove_const_t<decltype(question)>, Days>> kept;
  const bool has_written = GetTopTransactionIdIfAny() != InvalidTransactionId ||
                           circumstances_->snapshot.command != FirstCommandId;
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
    const bool is_all = stocks.kind == language::Universe::Kind::kAll;
    for (const std::string& symbol : is_all ? sources_.stocks() : stocks.symbols)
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
  for_each_row(fmt::format("SELECT date FROM ({}) AS answer", language::write_sql(settled)),
               [&](const Datum* values, const bool*) { days.push_back(clamped_day(values[0])); });
  return Days::of(days);
}

// Otherwise anyone could change what a ticker means in other people's queries.
bool Database::may_hide_symbol(const language::NamedObject& definition) const {
  const Object* object = objects_.find(ObjectKind::kDefinition, definition.name);
  if (object == nullptr || object->is_shipped()) return true;
  const Oid owner = call([&] { return get_role_oid(object->owner.c_str(), true); });
  return owner == GetUserId() || (owner != InvalidOid && sources_.all_belong_to(owner));
}

bool Database::is_restated(const language::Read& read) const {
  return !read.raw && sources_.is_restated(read.symbol, read.property);
}

std::vector<std::string> Database::symbols() const {
  return joined(sources_.stocks(), sources_.saved_names(kSavedSeries));
}

std::vector<std::string> Database::properties() const {
  return joined(joined(sources_.columns(), sources_.saved_names(kSavedProperty)),
                {derived_properties().begin(), derived_properties().end()});
}

std::vector<std::string> Database::object_names(ObjectKind kind) const {
  std::vector<std::string> names;
  for (const Object* object : objects_.all(kind)) names.push_back(object->name);
  return names;
}

void Database::explain_absence(bool misspelt) const { sources_.explain_absence(misspelt); }

void install_database_hooks() {
  CacheRegisterRelcacheCallback([](Datum, Oid) { ++generation; }, 0);
  for (const int cache : {AUTHOID, AUTHMEMROLEMEM, NAMESPACEOID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, int, uint32) { ++generation; }, 0);
  }
  RegisterXactCallback([](XactEvent, void*) { forget(); }, nullptr);
  RegisterSubXactCallback(
      [](SubXactEvent event, SubTransactionId, SubTransactionId, void*) {
        if (event == SUBXACT_EVENT_ABORT_SUB) forget();
      },
      nullptr);
}

}  // namespace mimsy::postgres
