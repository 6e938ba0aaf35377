// The plan node that scans a fastarray table for SQL. An access method is told of no conditions and
// no columns, so this custom scan takes the place of the sequential one.
#pragma once

#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

// Rows come by symbol and then date. Unless the order is kAny, the symbols follow their collation.
enum class ScanOrder { kAny, kAscending, kDescending };

// Both lists hold conditions (see key_conditions.h) that the node's own quals imply.
CustomScan* make_scan_node(List* key_conditions, List* symbol_filters, ScanOrder order);

// Adds a line to EXPLAIN, unless there are no conditions.
void explain_conditions(const char* label, List* conditions, CustomScanState* node, List* ancestors,
                        ExplainState* state);

// Registers the node by name, so that parallel workers can read a plan that contains it.
void register_scan_node();

}  // namespace mimsy::fastarray
