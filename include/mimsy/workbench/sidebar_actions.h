// The sidebar's actions, which catalog_actions() includes.
#pragma once

#include "mimsy/workbench/actions.h"

namespace mimsy::workbench {

Actions portfolio_actions();
Actions query_actions();
Actions symbol_actions();

}  // namespace mimsy::workbench
