// The text of the command "help".
#pragma once

#include <string>

namespace mimsy::client {

// With no topic, or an unknown one, this gives the overview, which lists the topics.
std::string help_on(std::string_view topic);

}  // namespace mimsy::client
