// What the page can ask for, and the SQL that does each.
#pragma once

#include "mimsy/session/session.h"
#include "mimsy/workbench/reply.h"

namespace mimsy::workbench {

// A request, whose arguments are an object of strings.
struct Call {
  const Json& arguments;
  client::Session& session;
  Reply& reply;
};

using Action = void (*)(const Call&);

// Null if there is none of that name.
Action find_action(std::string_view name);

}  // namespace mimsy::workbench
