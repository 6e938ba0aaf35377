// "mimsy serve": hands over to the workbench's server.
#pragma once

#include "mimsy/session/connection.h"

namespace mimsy::client {

// With port 0, it takes any that is free. It returns only by throwing.
void serve(const ConnectionOptions& connection, int port);

}  // namespace mimsy::client
