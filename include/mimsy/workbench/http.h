// The workbench's web server.
#pragma once

#include "mimsy/workbench/page.h"
#include "mimsy/workbench/pool.h"

namespace mimsy::workbench {

// Prints the address, and serves on loopback until the program is stopped.
void serve_http(const Page& page, Pool& pool, int port);

}  // namespace mimsy::workbench
