// Finding, opening and naming relations.
#include "mimsy/pg/relation.h"

#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

template <class Row>
std::optional<Row> take_row(HeapTuple cached, size_t fixed_size) {
  if (cached == nullptr) return {};
  Row row{};
  std::memcpy(&row, GETSTRUCT(cached), fixed_size);
  ReleaseSysCache(cached);
  return row;
}

}  // namespace

std::optional<FormData_pg_class> class_of(Oid relation) {
  return take_row<FormData_pg_class>(
      call([&] { return SearchSysCache1(RELOID, ObjectIdGetDatum(relation)); }), CLASS_TUPLE_SIZE);
}

std::vector<FormData_pg_attribute> columns_of(Oid relation) {
  std::vector<FormData_pg_attribute> columns;
  const int count = class_of(relation).value_or(FormData_pg_class{}).relnatts;
  for (int number = 1; number <= count; ++number) {
    const auto column = take_row<FormData_pg_attribute>(
        call([&] { return SearchSysCacheAttNum(relation, static_cast<int16>(number)); }),
        ATTRIBUTE_FIXED_PART_SIZE);
    if (column) columns.push_back(*column);
  }
  return columns;
}

std::string quote_name(const std::string& name) {
  return call([&] { return quote_identifier(name.c_str()); });
}

std::string qualified_name(Oid schema, const char* name) {
  const char* schema_name = call([&] { return get_namespace_name(schema); });
  if (name == nullptr || schema_name == nullptr) {
    throw Error(sqlstate::kUnknownTable, "an object was dropped while this statement was using it");
  }
  return call([&] { return quote_qualified_identifier(schema_name, name); });
}

std::string qualified_name(Oid relation) {
  return qualified_name(call([&] { return get_rel_namespace(relation); }),
                        call([&] { return get_rel_name(relation); }));
}

RangeVar* parse_relation_name(std::string_view name) {
  const Datum written = text_datum(name);
  return call(
      [&] { return makeRangeVarFromNameList(textToQualifiedNameList(DatumGetTextPP(written))); });
}

Oid relation_named(RangeVar* name) {
  return call([&] { return RangeVarGetRelid(name, AccessShareLock, true); });
}

bool is_name_taken(Oid schema, const std::string& name) {
  // Both catalogs have the name and then the schema as their second and third columns.
  static_assert(Anum_pg_class_relname == Anum_pg_type_typname &&
                Anum_pg_class_relnamespace == Anum_pg_type_typnamespace);
  const auto is_in = [&](Oid catalog_id, Oid index) {
    const OpenRelation catalog(catalog_id, AccessShareLock);
    return call([&] {
      std::array<ScanKeyData, 2> keys;
      ScanKeyInit(keys.data(), Anum_pg_class_relname, BTEqualStrategyNumber, F_NAMEEQ,
                  CStringGetDatum(name.c_str()));
      ScanKeyInit(&keys[1], Anum_pg_class_relnamespace, BTEqualStrategyNumber, F_OIDEQ,
                  ObjectIdGetDatum(schema));
      SnapshotData uncommitted_too{};
      InitDirtySnapshot(uncommitted_too);
      SysScanDesc scan = systable_beginscan(catalog, index, true, &uncommitted_too, 2, keys.data());
      const bool found = systable_getnext(scan) != nullptr;
      systable_endscan(scan);
      return found;
    });
  };
  return is_in(RelationRelationId, ClassNameNspIndexId) ||
         is_in(TypeRelationId, TypeNameNspIndexId);
}

void lock_new_name(std::string_view name) {
  const auto hash = static_cast<uint16>(std::hash<std::string>()(lower(name)));
  call([&] { LockDatabaseObject(AuthIdRelationId, GetUserId(), hash, ExclusiveLock); });
}

Oid creation_schema(RangeVar* name) {
  return call([&] {
    const Oid schema = RangeVarGetCreationNamespace(name);
    if (name->schemaname != nullptr || schema != get_namespace_oid("mimsy", false)) return schema;
    List* path = fetch_search_path(false);
    return list_length(path) > 1 ? lsecond_oid(path) : schema;
  });
}

}  // namespace mimsy::postgres
