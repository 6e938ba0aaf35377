// Names of database objects.
#include "mimsy/postgres/names.h"

#include "mimsy/postgres/boundary.h"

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

Oid creation_schema(RangeVar* name) {
  return call([&] {
    const Oid schema = RangeVarGetCreationNamespace(name);
    if (name->schemaname != nullptr || schema != get_namespace_oid("mimsy", false)) return schema;
    List* path = fetch_search_path(false);
    return list_length(path) > 1 ? lsecond_oid(path) : schema;
  });
}

}  // namespace mimsy::postgres
