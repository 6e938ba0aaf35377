// Cuts text into statements at each semicolon, and each question mark at the end of a line, that is
// outside strings and comments.
#pragma once

#include <string>
#include <vector>

namespace mimsy::client {

struct Statement {
  std::string text;          // from its first word, without the mark that ends it
  size_t line;               // of that word, from 1
  bool is_ended;             // false only for a last statement that is unfinished
  std::string comment = {};  // the lines of comment before it, each with its dashes
};

// Whether a ' straight after this character is an apostrophe, as in "CAT's", "stocks'" or "Inc.'s",
// and so starts no string.
bool takes_apostrophe(char c);

// Splits a statement into lower-case words, leaving out comments.
std::vector<std::string> words_of(std::string_view statement);

// Whether a word can only start a client command, such as "help", which needs no semicolon.
bool starts_line_command(std::string_view word);

std::vector<Statement> statements_in(std::string_view text);

}  // namespace mimsy::client
