// The reply to a request for data.
#include "mimsy/workbench/reply.h"

namespace mimsy::workbench {

// A message from libpq need not be in UTF-8.
void Reply::send(const Json& line) {
  write(line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

void Reply::write(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (!is_abandoned_) is_abandoned_ = !write_(text);
}

}  // namespace mimsy::workbench
