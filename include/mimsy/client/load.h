// "mimsy load": reads files, and stores them all in one transaction.
#pragma once

#include <vector>

#include "mimsy/feed/options.h"
#include "mimsy/session/connection.h"

namespace mimsy::client {

struct LoadOptions {
  std::vector<std::string> paths;
  feed::Arguments arguments;
  std::string table = "prices";
  std::string time_zone;
  std::string encoding;
  std::string sheet;
  bool dry_run = false;
  bool quiet = false;
};

void load(const ConnectionOptions& connection, const LoadOptions& options);

}  // namespace mimsy::client
