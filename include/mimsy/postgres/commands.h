// The statements that change something: create, define, save as, store and drop.
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::postgres {

// `text` is what the statement was parsed from.
void run_command(const language::Statement& statement, std::string_view text);

}  // namespace mimsy::postgres
