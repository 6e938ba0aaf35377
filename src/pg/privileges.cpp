// Rights on a table.
#include "mimsy/pg/privileges.h"

#include "mimsy/pg/relation.h"

namespace mimsy::postgres {
namespace {

bool may_use_schema_of(Oid table, Oid role) {
  return call([&] {
    const Oid schema = get_rel_namespace(table);
    return schema != InvalidOid && compat::may_use_schema(schema, role);
  });
}

}  // namespace

Oid owner_of(Oid table) {
  const std::optional<FormData_pg_class> row = class_of(table);
  return row ? row->relowner : InvalidOid;
}

bool may_read(Oid table, AttrNumber column) {
  return may_use_schema_of(table, GetUserId()) && call([&] {
           return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
                  pg_attribute_aclcheck(table, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
         });
}

bool may_read_any_column(Oid table, Oid role) {
  return may_use_schema_of(table, role) && call([&] {
           return pg_class_aclcheck(table, role, ACL_SELECT) == ACLCHECK_OK ||
                  pg_attribute_aclcheck_all(table, role, ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK;
         });
}

bool has_row_security(Oid table) {
  return call([&] { return check_enable_rls(table, InvalidOid, true); }) == RLS_ENABLED;
}

bool may_hide_rows(Oid table) {
  return has_row_security(table) || call([&] { return get_rel_relkind(table); }) == RELKIND_VIEW;
}

void require_privilege(Oid table, AclMode privilege) {
  call([&] {
    const AclResult result = pg_class_aclcheck(table, GetUserId(), privilege);
    if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_TABLE, get_rel_name(table));
  });
}

void require_ownership(Oid table) {
  const std::optional<FormData_pg_class> row = class_of(table);
  call([&] {
    if (!row || has_privs_of_role(GetUserId(), row->relowner)) return;
    aclcheck_error(ACLCHECK_NOT_OWNER, get_relkind_objtype(row->relkind), NameStr(row->relname));
  });
}

Error denial_for(Oid table) {
  const std::string name = qualified_name(table);
  const std::string user = quote_name(call([] { return GetUserNameFromId(GetUserId(), false); }));
  const std::string grant =
      may_use_schema_of(table, GetUserId())
          ? "SELECT ON " + name
          : "USAGE ON SCHEMA " +
                quote_name(call([&] { return get_namespace_name(get_rel_namespace(table)); }));
  return Error(sqlstate::kDenied, "permission denied for table {}",
               call([&] { return get_rel_name(table); }))
      .with_hint(fmt::format(
          "Mimsy reads with your rights, even in a view. You need GRANT {} TO {}.", grant, user));
}

}  // namespace mimsy::postgres
