// Cuts text into statements at the semicolons that are outside strings and comments.
#pragma once

#include <string>
#include <vector>

namespace mimsy::client {

struct Statement {
  std::string text;  // from its first word, without its semicolon
  size_t line;       // of that word, from 1
  bool is_ended;     // false only for a last statement that is unfinished
};

// Splits a statement into lower-case words, leaving out comments.
std::vector<std::string> words_of(std::string_view statement);

// Whether a word starts a client command, such as "help", which needs no semicolon.
bool starts_line_command(std::string_view word);

std::vector<Statement> statements_in(std::string_view text);

}  // namespace mimsy::client
