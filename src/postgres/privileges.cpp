// The current user's rights on a table.
#include "mimsy/postgres/privileges.h"

#include "mimsy/postgres/names.h"
#include "mimsy/postgres/relation.h"

namespace mimsy::postgres {

bool may_read(Relation table, AttrNumber column) {
  return call([&] {
    return compat::may_use_schema(RelationGetNamespace(table)) &&
           (pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
            pg_attribute_aclcheck(table->rd_id, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
  });
}

bool may_read_any_column(Relation table) {
  return call([&] {
    return pg_class_aclcheck(table->rd_id, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
           pg_attribute_aclcheck_all(table->rd_id, GetUserId(), ACL_SELECT, ACLMASK_ANY) ==
               ACLCHECK_OK;
  });
}

bool has_row_security(Relation table) {
  return call([&] { return check_enable_rls(table->rd_id, InvalidOid, true); }) == RLS_ENABLED;
}

void require_privilege(Relation table, AclMode privilege) {
  call([&] {
    const AclResult result = pg_class_aclcheck(table->rd_id, GetUserId(), privilege);
    if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_TABLE, name_of(table));
  });
}

Error denial_for(Relation table) {
  const std::string user = quote_name(call([] { return GetUserNameFromId(GetUserId(), false); }));
  const Oid schema = RelationGetNamespace(table);
  const std::string grant =
      call([&] { return compat::may_use_schema(schema); })
          ? "SELECT ON " + qualified_name(table->rd_id)
          : "USAGE ON SCHEMA " + quote_name(call([&] { return get_namespace_name(schema); }));
  return Error(sqlstate::kDenied, "permission denied for table {}", name_of(table))
      .with_hint(fmt::format(
          "Mimsy reads with your rights, even in a view. You need GRANT {} TO {}.", grant, user));
}

}  // namespace mimsy::postgres
