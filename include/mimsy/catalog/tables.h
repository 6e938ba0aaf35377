// Access to the schema mimsy_catalog, in which no role has any privilege.
//
// These functions check no rights. The caller must have decided that the current user may see the
// rows, or be calling a catalog function that checks the user's rights itself.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

using VisitRow = std::function<void(const Datum* values, const bool* nulls)>;

// A column of a catalog table, counted from 0, and the value that it must have.
struct CatalogKey {
  int column;
  std::variant<int32, Oid, std::string_view> value;
  StrategyNumber test =
      BTEqualStrategyNumber;  // for a text, it may also be "at least" or "at most"
};

// Reads through an index, so the time does not depend on what other roles have stored. It uses the
// active snapshot, and stops after `most` rows.
void scan_catalog(const char* table, const char* index, std::initializer_list<CatalogKey> keys,
                  const VisitRow& visit, size_t most = SIZE_MAX);

bool has_catalog_row(const char* table, const char* index, std::initializer_list<CatalogKey> keys);

// These run SQL as the catalog's owner, with only pg_catalog on the search path. `visit` runs as
// that owner too, and must therefore do no more than copy the values.
void query_catalog(const std::string& sql, const VisitRow& visit);
std::vector<int64> change_catalog(const std::string& sql, std::vector<Datum> parameters = {});

// An SQL expression for the current user, to pass as the caller to the catalog's functions.
std::string sql_caller();

// Calls the catalog's function of the same name, with the current user as its first argument.
Datum forward_to_catalog(FunctionCallInfo fcinfo);

}  // namespace mimsy::postgres
