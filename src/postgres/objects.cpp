// What users have named.
#include "mimsy/postgres/objects.h"

#include <array>

#include "mimsy/language/sql_text.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

using language::sql_string;

enum ObjectColumn { kKind, kName, kOwner, kBody, kRelation, kHoldings };

// In the order of ObjectKind.
constexpr std::array<std::string_view, 6> kKindNames{
    "definition", "portfolio", "portfolio property", "aggregate", "saved", "watch"};

std::string kind_literal(ObjectKind kind) {
  return sql_string(kKindNames.at(static_cast<size_t>(kind)));
}

ObjectKind kind_of(const Datum* values) {
  return static_cast<ObjectKind>(std::ranges::find(kKindNames, text_view(values[kKind])) -
                                 kKindNames.begin());
}

bool has_relation(ObjectKind kind) {
  return kind == ObjectKind::kSaved || kind == ObjectKind::kWatch;
}

bool still_exists(const Object& saved) {
  const char* name = call([&] { return get_rel_name(saved.relation); });
  return name != nullptr && saved.name == name;
}

}  // namespace

Objects::Objects() {
  scan_catalog_table("object", kRelation + 1, [&](const Datum* values) {
    const ObjectKind kind = kind_of(values);
    Object object{{std::string(text_view(values[kName])), std::string(text_view(values[kBody]))},
                  NameStr(*DatumGetName(values[kOwner])),
                  has_relation(kind) ? DatumGetObjectId(values[kRelation]) : InvalidOid};
    by_lower_name_[{kind, lower(object.name)}] = object;
  });
}

const Object* Objects::find(ObjectKind kind, std::string_view name) const {
  const auto found = by_lower_name_.find({kind, lower(name)});
  if (found == by_lower_name_.end()) return nullptr;
  return !has_relation(kind) || still_exists(found->second) ? &found->second : nullptr;
}

std::vector<const Object*> Objects::all(ObjectKind kind) const {
  std::vector<const Object*> objects;
  for (const auto& [key, object] : by_lower_name_) {
    if (key.first == kind && find(kind, key.second) != nullptr) objects.push_back(&object);
  }
  return objects;
}

Datum holdings_of(std::string_view name) {
  Datum holdings = 0;
  scan_catalog_table("object", kHoldings + 1, [&](const Datum* values) {
    if (kind_of(values) == ObjectKind::kPortfolio && text_view(values[kName]) == name) {
      holdings = call([&] { return PointerGetDatum(PG_DETOAST_DATUM_COPY(values[kHoldings])); });
    }
  });
  return holdings;
}

void put_object(ObjectKind kind, const language::NamedObject& object, Oid relation,
                std::string_view holdings) {
  delete_object(kind, object.name);
  execute(fmt::format(
      "INSERT INTO mimsy.object (kind, name, body, relation, holdings) VALUES ({}, {}, {}, {}, {})",
      kind_literal(kind), sql_string(object.name), sql_string(object.body),
      relation == InvalidOid ? "NULL" : std::to_string(relation), holdings));
}

void delete_object(ObjectKind kind, std::string_view name) {
  execute(
      fmt::format("DELETE FROM mimsy.object WHERE kind OPERATOR(pg_catalog.=) {} AND key "
                  "OPERATOR(pg_catalog.=) {}",
                  kind_literal(kind), sql_string(lower(name))));
}

}  // namespace mimsy::postgres
