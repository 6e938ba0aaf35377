// What a WHERE clause says about a fastarray table's key.
//
// This is only advice: a scan may give more rows than match, since the executor tests each again.
#pragma once

#include <vector>

#include "mimsy/day.h"
#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

struct KeyColumns {
  int relation;  // the table's index in the range table
  AttrNumber symbol;
  AttrNumber date;
};

// The next four functions are called by the planner, and may ereport.

// The attribute number of `expression` if it is a key column, and otherwise InvalidAttrNumber.
AttrNumber key_column(const void* expression, KeyColumns key);

// The *key condition* that `clause` implies, or null. It is made of ANDs and ORs of comparisons
// that have a key column on the left, and on the right a value that is fixed for the whole scan.
Expr* key_condition(Expr* clause, KeyColumns key);

// Whether a key condition limits the scan to an explicit list of symbols.
bool lists_symbols(const Expr* condition, KeyColumns key);

// Whether the clause depends on no column but that one, and can be tested once for each value.
bool is_only_about(AttrNumber column, Expr* clause, KeyColumns key);

// Tests such clauses on one value, using the node's scan slot. `clauses` may be null.
bool holds_for(ExprState* clauses, ScanState& node, AttrNumber column, Datum value);

struct KeyRange {
  std::optional<std::vector<std::string>> symbols;  // in byte order; unset means every symbol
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

  ExprState* value_ = nullptr;  // the right side, if this node is a comparison
  bool is_array_ = false;
  Oid type_ = InvalidOid;
  int strategy_ = InvalidStrategy;  // the B-tree strategy, if the comparison is of the date
};

}  // namespace mimsy::fastarray
