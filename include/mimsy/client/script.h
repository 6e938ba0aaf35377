// Cuts text into statements at the semicolons that are outside strings and comments.
#pragma once

#include <string>
#include <vector>

namespace mimsy::client {

struct Statement {
  std::string text;  // from its first word, without its semicolon
  size_t line;       // of that word, from 1
  bool is_ended;     // only the last may not be
};

std::vector<Statement> statements_in(std::string_view text);

}  // namespace mimsy::client
