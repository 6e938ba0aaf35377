// Finding and naming database objects.
#include "mimsy/postgres/names.h"

#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/relation.h"

namespace mimsy::postgres {

std::string quote_name(const std::string& name) {
  return call([&] { return quote_identifier(name.c_str()); });
}

std::string qualified_name(Oid schema, const char* name) {
  return call([&] { return quote_qualified_identifier(get_namespace_name(schema), name); });
}

std::string qualified_name(Oid relation) {
  return qualified_name(call([&] { return get_rel_namespace(relation); }),
                        call([&] { return get_rel_name(relation); }));
}

Oid catalog_table(const char* name) {
  return call([&] { return get_relname_relid(name, get_namespace_oid("mimsy", false)); });
}

void scan_catalog_table(const char* name, int columns,
                        const std::function<void(const Datum*)>& visit) {
  const OpenRelation table(catalog_table(name), AccessShareLock);
  call([&] {
    TupleTableSlot* slot = table_slot_create(table, nullptr);
    TableScanDesc scan = table_beginscan(table, GetActiveSnapshot(), 0, nullptr);
    while (table_scan_getnextslot(scan, ForwardScanDirection, slot)) {
      slot_getsomeattrs(slot, columns);
      visit(slot->tts_values);
    }
    table_endscan(scan);
    ExecDropSingleTupleTableSlot(slot);
  });
}

RangeVar* parse_relation_name(std::string_view name) {
  const Datum written = text_datum(name);
  return call(
      [&] { return makeRangeVarFromNameList(textToQualifiedNameList(DatumGetTextPP(written))); });
}

Oid relation_named(RangeVar* name) {
  return call([&] { return RangeVarGetRelid(name, AccessShareLock, true); });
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
