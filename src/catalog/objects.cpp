// What users have named.
#include "mimsy/catalog/objects.h"

#include "mimsy/catalog/tables.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::sql_string;

namespace of_object {
enum { kDataset, kKind, kKey, kName, kRelation, kBody, kHoldings, kOwner, kDatasets, kTrades };
}

constexpr int32 kShipped = 0;

std::string_view kind_name(ObjectKind kind) {
  // In the order of ObjectKind.
  constexpr std::array<std::string_view, 6> kNames{"definition", "portfolio", "portfolio property",
                                                   "aggregate",  "saved",     "watch"};
  return kNames.at(static_cast<size_t>(kind));
}

void scan_objects(int32 dataset, ObjectKind kind, std::optional<std::string_view> name,
                  const VisitRow& visit) {
  using namespace of_object;
  const CatalogKey in_dataset{kDataset, dataset};
  const CatalogKey of_kind{kKind, kind_name(kind)};
  if (!name) return scan_catalog("object", "object_pkey", {in_dataset, of_kind}, visit);
  const std::string key = lower(*name);
  scan_catalog("object", "object_pkey", {in_dataset, of_kind, {kKey, key}}, visit);
}

bool is_usable(const Object& object) {
  if (object.relation == InvalidOid) return true;
  const char* name = call([&] { return get_rel_name(object.relation); });
  return name != nullptr && object.name == name && may_read_any_column(object.relation);
}

}  // namespace

Objects::Objects(std::span<const Dataset> datasets) {
  for (const Dataset& dataset : datasets) {
    if (!dataset.shows_names()) continue;
    datasets_.insert(dataset.is_own() ? datasets_.begin() : datasets_.end(), dataset.id);
    if (dataset.is_trusted) trusted_.insert(dataset.id);
  }
  datasets_.insert(datasets_.begin(), kShipped);
}

void Objects::read(int32 dataset, ObjectKind kind, std::optional<std::string_view> name,
                   ByLowerName& found) const {
  using namespace of_object;
  if (dataset == kShipped && kind != ObjectKind::kDefinition) return;
  // A list of names has no use for long bodies.
  const bool wants_body = name || kind == ObjectKind::kSaved;
  scan_objects(dataset, kind, name, [&](const Datum* values, const bool* nulls) {
    Object object{{std::string(text_view(values[kName])),
                   std::string(wants_body ? text_view(values[kBody]) : "")},
                  dataset,
                  trusted_.contains(dataset),
                  nulls[kRelation] ? InvalidOid : DatumGetObjectId(values[kRelation])};
    if (is_usable(object)) found.try_emplace(lower(object.name), std::move(object));
  });
}

// Any symbol or property may be a saved one, so they are read all at once.
const Objects::ByLowerName& Objects::saved() const {
  if (!known_.contains(ObjectKind::kSaved)) {
    ByLowerName all;
    for (const int32 dataset : datasets_) read(dataset, ObjectKind::kSaved, {}, all);
    known_[ObjectKind::kSaved] = std::move(all);
  }
  return known_[ObjectKind::kSaved];
}

const Object* Objects::find(ObjectKind kind, std::string_view name) const {
  const std::string key = lower(name);
  if (kind == ObjectKind::kSaved) {
    const auto found = saved().find(key);
    return found == saved().end() ? nullptr : &*found->second;
  }
  ByLowerName& known = known_[kind];
  for (const int32 dataset : datasets_) {
    if (!known.contains(key)) read(dataset, kind, name, known);
  }
  const std::optional<Object>& object = known[key];
  return object ? &*object : nullptr;
}

std::optional<Object> Objects::find_to_replace(ObjectKind kind, std::string_view name) const {
  const int64 home =
      change_catalog(fmt::format("SELECT mimsy_catalog.home_of({}, {}, {})::bigint", sql_caller(),
                                 sql_string(kind_name(kind)), sql_string(name)))
          .at(0);
  ByLowerName found;
  read(static_cast<int32>(home), kind, name, found);
  return found[lower(name)];
}

std::vector<std::string> Objects::names(ObjectKind kind) const {
  ByLowerName all;
  for (const int32 dataset : datasets_) read(dataset, kind, {}, all);
  std::vector<std::string> names;
  for (const auto& [key, object] : all) names.push_back(object->name);
  return names;
}

std::vector<std::string> Objects::saved_names(std::string_view form) const {
  std::vector<std::string> names;
  for (const auto& [key, object] : saved()) {
    if (object->body == form) names.push_back(object->name);
  }
  return names;
}

std::pair<Datum, Datum> arrays_of(const Object& portfolio) {
  std::pair<Datum, Datum> arrays{0, 0};
  scan_objects(portfolio.dataset, ObjectKind::kPortfolio, portfolio.name,
               [&](const Datum* values, const bool* nulls) {
                 const auto copy = [&](int column) {
                   return nulls[column] ? 0 : call([&] {
                     return PointerGetDatum(PG_DETOAST_DATUM_COPY(values[column]));
                   });
                 };
                 arrays = {copy(of_object::kHoldings), copy(of_object::kTrades)};
               });
  return arrays;
}

void put_object(ObjectKind kind, const language::NamedObject& object, Oid relation,
                std::string_view holdings) {
  change_catalog(fmt::format("SELECT FROM mimsy_catalog.put_object({}, {}, {}, {}, {}::oid, {})",
                             sql_caller(), sql_string(kind_name(kind)), sql_string(object.name),
                             sql_string(object.body),
                             relation == InvalidOid ? "NULL" : std::to_string(relation), holdings));
}

void delete_object(ObjectKind kind, const Object& object) {
  change_catalog(fmt::format("SELECT FROM mimsy_catalog.delete_object({}, {}, {}, {})",
                             sql_caller(), object.dataset, sql_string(kind_name(kind)),
                             sql_string(object.name)));
}

}  // namespace mimsy::postgres
