// The plan node that gives a fastarray table's aggregates, for all rows or by symbol or by date,
// without forming the rows. Unlike the node for scans, it applies its conditions exactly.
#pragma once

#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

// The values of kSymbol and kDate are their places in the node's scan tuple.
enum class GroupBy { kNothing, kSymbol, kDate };

struct AggregatePlan {
  Oid table;
  GroupBy group;
  List* outputs;  // the symbol's Var, the date's, and then Aggrefs that ColumnAggregate knows
  List* key_conditions = NIL;
  // The whole WHERE clause, of which each part is about one of those two columns.
  List* symbol_filters = NIL;
  List* date_filters = NIL;
};

CustomScan* make_aggregate_node(const AggregatePlan& plan);

// Registers the node by name, so that parallel workers can read a plan that contains it.
void register_aggregate_node();

}  // namespace mimsy::fastarray
