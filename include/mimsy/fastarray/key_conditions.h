// What a WHERE clause says about a fastarray table's key.
//
// It is only advice: a scan may give more rows than match, since the executor tests each again.
#pragma once

#include <vector>

#include "mimsy/day.h"
#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

struct KeyColumns {
  int relation;  // in the range table
  AttrNumber symbol;
  AttrNumber date;
};

// The functions up to KeyRange are for the planner, and may ereport.

// The column of the key that `expression` is, or InvalidAttrNumber.
AttrNumber key_column(const void* expression, KeyColumns key);

// A condition that follows from `clause`, made of ANDs and ORs of comparisons of a key column, on
// the left, with a value that is the same for the whole scan. Null if there is none.
Expr* key_condition(Expr* clause, KeyColumns key);

// Whether a key condition leaves only symbols that it lists.
bool lists_symbols(const Expr* condition, KeyColumns key);

// Whether the clause can be tested once for each symbol.
bool is_about_symbol(Expr* clause, KeyColumns key);

struct KeyRange {
  std::optional<std::vector<std::string>> symbols;  // in byte order; nothing for all
  DayRange days;
};

// Works out the keys that a key condition allows.
class KeyEvaluator {
 public:
  KeyEvaluator(Expr* condition, KeyColumns key, PlanState* node);

  KeyRange evaluate(ExprContext* context) const;

 private:
  KeyRange compare(ExprContext* context) const;

  std::vector<KeyEvaluator> parts_;
  bool is_or_ = false;

  ExprState* value_ = nullptr;  // of a comparison
  bool is_array_ = false;
  Oid type_ = InvalidOid;
  int strategy_ = InvalidStrategy;  // of one with the date
};

}  // namespace mimsy::fastarray
