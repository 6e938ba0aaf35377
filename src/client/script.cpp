// Cuts text into statements.
#include "mimsy/client/script.h"

#include <algorithm>
#include <utility>

#include "mimsy/text.h"

namespace mimsy::client {
namespace {

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c); }

// The length of the string, comment or other piece that `text` starts with. "send" takes SQL, which
// has more kinds of string and comment than Mimsy does.
size_t piece_length(std::string_view text, bool is_sql) {
  const auto through = [&](std::string_view close, size_t from) {
    const size_t found = text.find(close, from);
    return found == std::string_view::npos ? text.size() : found + close.size();
  };
  if (text.starts_with("--")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.front() == '"' || text.front() == '\'') return through(text.substr(0, 1), 1);
  if (is_sql && text.starts_with("/*")) return through("*/", 2);
  if (is_sql && same_word(text.substr(0, 2), "e'")) {
    size_t at = 2;
    while (at < text.size() && text[at] != '\'') at += text[at] == '\\' ? 2 : 1;
    return through("'", at);
  }
  const size_t word = std::find_if_not(text.begin() + 1, text.end(), is_in_word) - text.begin();
  if (is_sql && text.front() == '$' && text.substr(word).starts_with('$')) {
    return through(text.substr(0, word + 1), word + 1);
  }
  const size_t length = is_in_word(text.front()) ? word : 1;
  const bool has_apostrophe =
      !is_sql && takes_apostrophe(text.front()) && text.substr(length).starts_with('\'');
  return length + (has_apostrophe ? 1 : 0);
}

// Whether the rest of the line adds nothing to the statement.
bool is_at_end(std::string_view rest) {
  take_while(rest, [](char c) { return is_space(c) && c != '\n'; });
  return rest.empty() || rest.front() == '\n' || rest.front() == ';' || rest.starts_with("--");
}

}  // namespace

bool takes_apostrophe(char c) { return is_in_word(c) || c == '.'; }

std::vector<std::string> words_of(std::string_view statement) {
  std::vector<std::string> words;
  for (const std::string_view line : split(statement, "\r\n")) {
    for (const std::string_view word : split(line.substr(0, line.find("--")), " \t\v\f"))
      words.push_back(lower(word));
  }
  return words;
}

bool starts_line_command(std::string_view word) {
  return is_in_list(lower(word), "exit help history load quit timing \\ ?");
}

std::vector<Statement> statements_in(std::string_view text) {
  std::vector<Statement> statements;
  std::string comment;
  bool is_open = false;
  bool is_sql = false;
  bool ends_with_line = false;
  for (size_t line = 1; !text.empty();) {
    const std::string_view piece = text.substr(0, piece_length(text, is_open && is_sql));
    text.remove_prefix(piece.size());
    const bool ends_question =
        piece == "?" && is_open && !is_sql && !ends_with_line && is_at_end(text);
    if (piece == ";" || ends_question || (piece == "\n" && ends_with_line)) {
      if (std::exchange(is_open, false)) statements.back().is_ended = true;
    } else if (is_open) {
      statements.back().text += piece;
    } else if (piece.starts_with("--")) {
      (comment += piece) += '\n';
    } else if (!is_space(piece.front())) {
      statements.push_back({std::string(piece), line, false, std::exchange(comment, {})});
      is_open = true;
      is_sql = same_word(piece, "send");
      // With more words, "list" starts a question.
      ends_with_line = starts_line_command(piece) || (same_word(piece, "list") && is_at_end(text));
    }
    line += std::ranges::count(piece, '\n');
  }
  return statements;
}

}  // namespace mimsy::client
