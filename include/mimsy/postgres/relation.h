// Relations, whether open or known only from the system catalog.
#pragma once

#include <utility>

#include <optional>
#include <vector>
#include "mimsy/postgres/boundary.h"

namespace mimsy::postgres {

// The lock stays until the transaction ends. Keep one on the stack only: it must be closed before
// control returns to PostgreSQL.
class OpenRelation {
 public:
  // Empty if the relation has been dropped.
  static OpenRelation if_exists(Oid id, LOCKMODE lock) {
    return OpenRelation(call([&] { return try_relation_open(id, lock); }));
  }

  OpenRelation(Oid id, LOCKMODE lock) : relation_(call([&] { return relation_open(id, lock); })) {}
  OpenRelation(const OpenRelation&) = delete;
  ~OpenRelation() {
    if (relation_ != nullptr && !unwinding()) relation_close(relation_, NoLock);
  }

  operator Relation() const { return relation_; }  // NOLINT(google-explicit-constructor)
  Relation operator->() const { return relation_; }

 private:
  explicit OpenRelation(Relation relation) : relation_(relation) {}

  Relation relation_;
};

// These two take no lock, so what they say may change. The first gives nothing for a relation that
// has been dropped, and the second leaves out the columns that have.
std::optional<FormData_pg_class> class_of(Oid relation);
std::vector<FormData_pg_attribute> columns_of(Oid relation);

inline const char* name_of(Relation relation) { return RelationGetRelationName(relation); }

inline const char* column_name(Relation relation, AttrNumber column) {
  return NameStr(TupleDescAttr(RelationGetDescr(relation), column - 1)->attname);
}

}  // namespace mimsy::postgres
