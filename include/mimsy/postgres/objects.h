// What users have named: the rows of mimsy.object. Its trigger lets only an owner change one.
#pragma once

#include <map>

#include "mimsy/language/catalog.h"
#include "mimsy/postgres/compat.h"

namespace mimsy::postgres {

using language::ObjectKind;

// The body of a saved result says what it is.
inline constexpr std::string_view kSavedTable = "table";
inline constexpr std::string_view kSavedView = "view";
inline constexpr std::string_view kSavedSeries = "series";      // read as a symbol
inline constexpr std::string_view kSavedProperty = "property";  // a series for each stock

struct Object : language::NamedObject {
  bool is_shipped() const { return owner.empty(); }

  std::string owner;
  Oid relation = InvalidOid;  // of a saved result or a watch
};

// As the active snapshot sees them, less those whose tables have been dropped or renamed.
class Objects {
 public:
  Objects();

  const Object* find(ObjectKind kind, std::string_view name) const;
  std::vector<const Object*> all(ObjectKind kind) const;

 private:
  std::map<std::pair<ObjectKind, std::string>, Object> by_lower_name_;
};

// The mimsy.holding[] of a portfolio that exists.
Datum holdings_of(std::string_view name);

// Replaces any object of that kind and name. `holdings` is SQL.
void put_object(ObjectKind kind, const language::NamedObject& object, Oid relation = InvalidOid,
                std::string_view holdings = "NULL");
void delete_object(ObjectKind kind, std::string_view name);

}  // namespace mimsy::postgres
