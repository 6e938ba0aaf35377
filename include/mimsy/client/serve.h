// "mimsy serve": hands over to the workbench's server.
#pragma once

#include "mimsy/session/connection.h"

namespace mimsy::client {

// Replaces this process with mimsy-serve, or throws. Port 0 means any free port.
void serve(const ConnectionOptions& connection, int port);

}  // namespace mimsy::client
