// Sends the rows of a statement to the page.
#pragma once

#include "mimsy/session/session.h"
#include "mimsy/workbench/reply.h"

namespace mimsy::workbench {

struct Sql {
  std::string text;
  std::vector<client::Parameter> parameters = {};
};

void send_all_rows(client::Session& session, const Sql& sql, Reply& reply);

// "integer", "float" or "text".
const char* type_name(const client::Column& column);

}  // namespace mimsy::workbench
