// Makes the executor's state for a custom scan.
#pragma once

#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// A State starts with a CustomScanState called `base`, and the rest of it starts as zeros.
template <class State, const CustomExecMethods& methods>
Node* create_scan_state(CustomScan* /*plan*/) {
  auto* state = static_cast<State*>(palloc0(sizeof(State)));
  NodeSetTag(state, T_CustomScanState);
  state->base.methods = &methods;
  return reinterpret_cast<Node*>(state);
}

}  // namespace mimsy::postgres
