// The statements that change something: create, define, save as, watch, store and drop.
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::postgres {

// `request` is what the statement was parsed from.
void run_command(const language::Request& typed);

}  // namespace mimsy::postgres
