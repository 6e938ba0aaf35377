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

// Sends as many rows as a browser can comfortably hold. If there are more, the reply says so.
void send_first_rows(client::Session& session, const Sql& sql, Reply& reply);

void send_csv(client::Session& session, const Sql& sql, Reply& reply);

}  // namespace mimsy::workbench
