// Finding, opening and naming relations.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// Keeps a relation open, and leaves its lock until the transaction ends. Use it only on the stack:
// the relation must be closed before control returns to PostgreSQL.
class OpenRelation {
 public:
  // Holds a null relation if the relation has been dropped.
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

// These two take no lock, so their answers may go out of date. class_of() gives nothing for a
// dropped relation, and columns_of() leaves out dropped columns.
std::optional<FormData_pg_class> class_of(Oid relation);
std::vector<FormData_pg_attribute> columns_of(Oid relation);

// An object's row in a system catalog, or zeros if the snapshot does not see it. A null snapshot
// sees the present.
template <class Row>
Row catalog_row(Oid catalog_id, Oid index, Oid object, Snapshot snapshot) {
  const OpenRelation catalog(catalog_id, AccessShareLock);
  Row row{};
  void* const bytes = &row;
  call([&] {
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(object));
    SysScanDesc scan = systable_beginscan(catalog, index, true, snapshot, 1, &key);
    if (HeapTuple tuple = systable_getnext(scan)) {
      std::memcpy(bytes, GETSTRUCT(tuple),
                  std::min<size_t>(sizeof(Row), tuple->t_len - tuple->t_data->t_hoff));
    }
    systable_endscan(scan);
  });
  return row;
}

inline const char* name_of(Relation relation) { return RelationGetRelationName(relation); }

inline const char* column_name(Relation relation, AttrNumber column) {
  return NameStr(TupleDescAttr(RelationGetDescr(relation), column - 1)->attname);
}

std::string quote_name(const std::string& name);
std::string qualified_name(Oid schema, const char* name);
std::string qualified_name(Oid relation);

// Parses a name as SQL would write it, with any schema and quotes.
RangeVar* parse_relation_name(std::string_view name);
// Finds the relation and locks it against being dropped. InvalidOid if there is none.
Oid relation_named(RangeVar* name);

// Whether a new table of this name would be refused, or would have to wait for another transaction.
bool is_name_taken(Oid schema, const std::string& name);
// Makes the current role's transactions take turns at making something of this name. No other role
// can take that lock.
void lock_new_name(std::string_view name);
// Where CREATE would put `name`, except that a role called mimsy does not get Mimsy's schema.
Oid creation_schema(RangeVar* name);

}  // namespace mimsy::postgres
