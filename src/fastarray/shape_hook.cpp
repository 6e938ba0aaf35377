// Keeps ALTER TABLE from giving a fastarray table a shape that it cannot store. An access method
// is not told when columns come and go, so this listens to the catalog instead.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/postgres/relation.h"

namespace mimsy::fastarray {
namespace {

object_access_hook_type next_hook = nullptr;

void check_column(ObjectAccessType access, Oid table_id, int column) {
  const auto table = postgres::OpenRelation::if_exists(table_id, AccessShareLock);
  if (table == nullptr || !is_fastarray(table)) return;
  // Makes the new column visible, as ALTER TABLE is about to do.
  if (access == OAT_POST_CREATE) postgres::call([] { CommandCounterIncrement(); });
  const Layout layout(RelationGetDescr(table));
  if (access == OAT_DROP && (column == layout.symbol || column == layout.date)) {
    throw Error(sqlstate::kBadTable, "cannot drop a key column of fastarray table \"{}\"",
                postgres::name_of(table));
  }
}

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (next_hook != nullptr) next_hook(access, catalog, object, part, argument);
  if (catalog == RelationRelationId && part > 0 &&
      (access == OAT_POST_CREATE || access == OAT_DROP)) {
    postgres::entry([&] { check_column(access, object, part); });
  }
}

}  // namespace

void install_shape_hook() { next_hook = std::exchange(object_access_hook, on_object_access); }

}  // namespace mimsy::fastarray
