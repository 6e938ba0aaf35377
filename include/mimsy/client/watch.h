// "mimsy watch": prints each change in some watches as a line of JSON.
#pragma once

#include <optional>
#include <vector>

#include "mimsy/session/connection.h"

namespace mimsy::client {

struct WatchOptions {
  std::vector<std::string> names;
  bool is_once = false;
  std::optional<int> every;  // the most seconds between polls
  bool is_quiet = false;
};

// It returns only after a poll with `is_once`. SIGINT and SIGTERM end the process, with status 0.
void watch(const ConnectionOptions& connection, const WatchOptions& options);

}  // namespace mimsy::client
