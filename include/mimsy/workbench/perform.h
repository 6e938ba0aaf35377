// Carries out an action, and cancels it if the page stops listening.
#pragma once

#include "mimsy/workbench/actions.h"
#include "mimsy/workbench/pool.h"

namespace mimsy::workbench {

// The reply ends with an error, or else with the milliseconds that the action took.
void perform(Action action, const Json& arguments, Pool& pool, Reply& reply);

}  // namespace mimsy::workbench
