// "mimsy load": sends files to mimsy.load(), all in one transaction.
#pragma once

#include <vector>

#include "mimsy/client/connection.h"

namespace mimsy::client {

// An empty string is an option that was not given.
struct LoadOptions {
  std::vector<std::string> paths;
  std::string symbol;
  std::string table = "prices";
  std::string date_order;
  std::string decimal_mark;
  bool skip_bad = false;
  bool quiet = false;
};

void load(const ConnectionOptions& connection, const LoadOptions& options);

}  // namespace mimsy::client
