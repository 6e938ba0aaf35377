// What users have named: definitions, aggregates, portfolios, saved results and watches.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "mimsy/catalog/datasets.h"
#include "mimsy/day.h"
#include "mimsy/language/catalog.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

using language::ObjectKind;

// The body of a saved result says what it is.
inline constexpr std::string_view kSavedTable = "table";
inline constexpr std::string_view kSavedView = "view";
inline constexpr std::string_view kSavedSeries = "series";      // read as a symbol
inline constexpr std::string_view kSavedProperty = "property";  // a series for each stock

struct Object : language::NamedObject {
  int32 dataset;
  bool is_trusted;  // as its dataset is
  Oid relation;     // of a saved result or a watch
};

// Those that come with Mimsy, then the user's own, and then those published in these datasets. Each
// is read when it is first asked for. One whose table has been dropped or renamed, or may not be
// read, is left out.
class Objects {
 public:
  explicit Objects(std::span<const Dataset> datasets);

  const Object* find(ObjectKind kind, std::string_view name) const;
  // The one that a command of the user's would replace. This writes to the catalog.
  std::optional<Object> find_to_replace(ObjectKind kind, std::string_view name) const;
  std::vector<std::string> names(ObjectKind kind) const;
  // The names of the saved results that are of one form, such as kSavedSeries.
  std::vector<std::string> saved_names(std::string_view form) const;

 private:
  using ByLowerName = std::map<std::string, std::optional<Object>>;

  // With no name, it reads all of the kind.
  void read(int32 dataset, ObjectKind kind, std::optional<std::string_view> name,
            ByLowerName& found) const;
  const ByLowerName& saved() const;

  std::vector<int32> datasets_;
  std::set<int32> trusted_;
  mutable std::map<ObjectKind, ByLowerName> known_;
};

// A portfolio's mimsy.holding[], and its mimsy.trade[] or 0. Its body is its currency.
std::pair<Datum, Datum> arrays_of(const Object& portfolio);

// Replaces the user's object of that kind and name. `holdings` is SQL.
void put_object(ObjectKind kind, const language::NamedObject& object, Oid relation = InvalidOid,
                std::string_view holdings = "NULL");
void delete_object(ObjectKind kind, const Object& object);

}  // namespace mimsy::postgres
