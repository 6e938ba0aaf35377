// The tables that queries read.
#include "mimsy/postgres/sources.h"

#include <algorithm>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// Advances whenever locks may have been released, or a table, privilege or role has changed.
uint64_t generation = 0;

struct Circumstances {
  uint64_t generation;
  Oid user;
  SnapshotMark snapshot;

  bool operator==(const Circumstances&) const = default;
};

// In the order in which they were attached.
std::vector<Oid> attached_tables() {
  const OpenRelation catalog(catalog_table("source"), AccessShareLock);
  std::vector<std::pair<int64, Oid>> rows;
  call([&] {
    TupleTableSlot* slot = table_slot_create(catalog, nullptr);
    TableScanDesc scan = table_beginscan(catalog, GetActiveSnapshot(), 0, nullptr);
    while (table_scan_getnextslot(scan, ForwardScanDirection, slot)) {
      slot_getallattrs(slot);
      rows.emplace_back(DatumGetInt64(slot->tts_values[1]), DatumGetObjectId(slot->tts_values[0]));
    }
    table_endscan(scan);
    ExecDropSingleTupleTableSlot(slot);
  });
  std::ranges::sort(rows);
  std::vector<Oid> tables(rows.size());
  std::ranges::transform(rows, tables.begin(), [](const auto& row) { return row.second; });
  return tables;
}

bool may_read(Relation table, AttrNumber column) {
  return call([&] {
    return compat::may_use_schema(RelationGetNamespace(table)) &&
           (pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
            pg_attribute_aclcheck(table->rd_id, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
  });
}

void refuse_unreadable_kinds(Relation table) {
  const char* why = nullptr;
  if (!fastarray::is_fastarray(table)) {
    why = "is not a fastarray table";
  } else if (call([&] { return check_enable_rls(table->rd_id, InvalidOid, true); }) ==
             RLS_ENABLED) {
    why = "has row security";
  } else if (table->rd_rel->relhassubclass) {
    why = "has child tables";
  } else if (RecoveryInProgress() && !RelationIsPermanent(table)) {
    why = "is unlogged, and this server is a standby";
  }
  if (why != nullptr) {
    throw Error(sqlstate::kUnsupported, "Mimsy cannot read source \"{}\", because it {}",
                name_of(table), why)
        .with_hint("Its owner can remove it with mimsy.detach().");
  }
}

void sort_unique(std::vector<std::string>& names) {
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

}  // namespace

SnapshotMark current_snapshot_mark() {
  if (!ActiveSnapshotSet()) throw Error(sqlstate::kWrongState, "cannot read without a snapshot");
  const SnapshotData& snapshot = *GetActiveSnapshot();
  return {snapshot.xmin, snapshot.xmax, snapshot.xcnt, snapshot.subxcnt, snapshot.curcid};
}

std::shared_ptr<const Sources> Sources::current() {
  static std::shared_ptr<const Sources> cached;
  static Circumstances cached_in{};
  const Circumstances now{generation, GetUserId(), current_snapshot_mark()};
  if (!cached || now != cached_in) {
    auto sources = std::make_shared<Sources>();
    for (const Oid id : attached_tables()) {
      const auto table = OpenRelation::if_exists(id, AccessShareLock);
      if (table != nullptr && !RELATION_IS_OTHER_TEMP(table)) sources->add(table);
    }
    cached = std::move(sources);
    cached_in = now;
  }
  return cached;
}

void Sources::add(Relation table) {
  const auto deny = [&] {
    if (denial_) return;
    denial_ = Error(sqlstate::kDenied, "permission denied for table {}", name_of(table))
                  .with_hint("Mimsy reads with your rights. You need SELECT on the table.");
  };
  if (call([&] {
        return pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
               pg_attribute_aclcheck_all(table->rd_id, GetUserId(), ACL_SELECT, ACLMASK_ANY) !=
                   ACLCHECK_OK;
      })) {
    return deny();
  }
  refuse_unreadable_kinds(table);
  const fastarray::Layout layout(RelationGetDescr(table));
  if (!may_read(table, layout.symbol) || !may_read(table, layout.date)) return deny();

  Source source{table->rd_id, fastarray::lock_store(table, AccessShareLock), {}, {}};
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const fastarray::Column& column = layout.columns[i];
    if (column.type == InvalidOid) continue;
    if (may_read(table, column.number)) {
      source.properties.push_back({column_name(table, column.number), i, column});
    } else {
      deny();
    }
  }
  sources_.push_back(std::move(source));
}

fastarray::Store Sources::open(const Source& source) {
  fastarray::write_pending_for(GetActiveSnapshot(), source.table);
  return fastarray::Store(source.store);
}

std::optional<std::string> Sources::find_symbol(std::string_view name) const {
  std::vector<std::string> spellings;
  for (const Source& source : sources_) {
    fastarray::Store store = open(source);
    std::ranges::move(fastarray::find_spellings(store, name, GetActiveSnapshot()),
                      std::back_inserter(spellings));
  }
  return choose_spelling(name, std::move(spellings));
}

std::optional<std::string> Sources::find_property(std::string_view name) const {
  std::vector<std::string> spellings = properties();
  std::erase_if(spellings, [&](const std::string& other) { return !same_word(other, name); });
  return choose_spelling(name, std::move(spellings));
}

std::vector<std::string> Sources::symbols() const {
  std::vector<std::string> names;
  for (const Source& source : sources_) {
    fastarray::Store store = open(source);
    for (const fastarray::Symbol& symbol : source.runs.symbols(store, GetActiveSnapshot())) {
      names.push_back(symbol.name);
    }
  }
  sort_unique(names);
  return names;
}

std::vector<std::string> Sources::properties() const {
  std::vector<std::string> names;
  for (const Source& source : sources_) {
    for (const Property& property : source.properties) names.push_back(property.name);
  }
  sort_unique(names);
  return names;
}

void Sources::explain_absence() const {
  if (denial_) throw Error(*denial_);
  if (sources_.empty()) {
    throw Error(sqlstate::kWrongState, "there are no prices to query")
        .with_hint("Load some with \"mimsy load\" or mimsy.load(), or call mimsy.attach().");
  }
}

std::optional<fastarray::ColumnExcerpt> Sources::read(std::string_view symbol,
                                                      std::string_view property,
                                                      fastarray::Focus focus) const {
  std::optional<fastarray::ColumnExcerpt> result;
  for (const Source& source : sources_) {
    const auto found = std::ranges::find(source.properties, property, &Property::name);
    if (found == source.properties.end()) continue;
    fastarray::Store store = open(source);
    const std::span runs = source.runs.find(store, symbol, GetActiveSnapshot());
    if (runs.empty()) continue;
    // Excerpts of two sources would not make an excerpt of their union.
    if (result && focus.range != DayRange{}) return read(symbol, property, {});
    fastarray::ColumnExcerpt next = read_series(store, runs, found->index, found->column, focus);
    source.runs.prefetch_next(store, found->index);
    if (result) next.series = fill_gaps(result->series, next.series);
    result = std::move(next);
  }
  return result;
}

std::optional<std::string> choose_spelling(std::string_view name,
                                           std::vector<std::string> spellings) {
  if (std::ranges::count(spellings, name) != 0) return std::string(name);
  sort_unique(spellings);
  if (spellings.size() > 1) {
    throw Error(sqlstate::kAmbiguous, R"("{}" could be "{}" or "{}")", name, spellings[0],
                spellings[1])
        .with_hint("Write it in the case in which it is stored.");
  }
  return spellings.empty() ? std::nullopt : std::optional(spellings.front());
}

void install_source_hooks() {
  CacheRegisterRelcacheCallback([](Datum, Oid) { ++generation; }, 0);
  for (const int cache : {AUTHOID, AUTHMEMROLEMEM, NAMESPACEOID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, int, uint32) { ++generation; }, 0);
  }
  RegisterXactCallback([](XactEvent, void*) { ++generation; }, nullptr);
  RegisterSubXactCallback(
      [](SubXactEvent, SubTransactionId, SubTransactionId, void*) { ++generation; }, nullptr);
}

}  // namespace mimsy::postgres
