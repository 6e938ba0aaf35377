// Carries out an action, and cancels it if the page stops listening or asks for that.
#pragma once

#include "mimsy/workbench/actions.h"
#include "mimsy/workbench/pool.h"

namespace mimsy::workbench {

// The reply ends with an error, or else with the milliseconds that the action took.
void perform(Action action, const Json& arguments, Pool& pool, Reply& reply);

// Cancels the request whose argument `ticket` is this. Unlike a page that stops listening, one that
// does so still learns how the request ended.
void cancel_ticket(std::string ticket);
bool is_cancelled(const Call& call);

// Whether the connection failed, as opposed to the statement.
bool is_lost(const client::ServerError& error);

}  // namespace mimsy::workbench
