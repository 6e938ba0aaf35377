// Turns text of another encoding into UTF-8.
#pragma once

#include "mimsy/feed/records.h"

namespace mimsy::client {

// `encoding` is a name that iconv knows. `file` is for messages.
feed::Stream recoded(feed::Stream stream, const std::string& encoding, std::string file);

}  // namespace mimsy::client
