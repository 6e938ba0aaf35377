// Cuts Mimsy text into tokens, with the values of its parameters, and walks them.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/error.h"

namespace mimsy::language {

struct Constant {
  bool is_number;
  std::string text;
};

struct ParameterValue {
  std::vector<Constant> constants;  // empty for an unusable value, such as null
  bool is_list = false;
};

// By lower-case name.
using Parameters = std::map<std::string, ParameterValue>;

inline constexpr size_t kLongestQuery = 100'000;

// The language reserves no word, since any word may be a ticker. The parser decides by context.
struct Token {
  enum class Kind { kWord, kNumber, kString, kSign, kEnd };

  Kind kind;
  std::string text;  // a string's has no quotes
  size_t begin;
  size_t end;
  bool is_bound = false;     // a value that was substituted, and so never an atom
  bool is_argument = false;  // names an argument of a definition that is being created

  void become(const Constant& constant);

  // Whether this is the given word, in any case, or sign.
  bool is(std::string_view word) const;
  bool is_any(std::initializer_list<std::string_view> words) const;
  bool touches(const Token& next) const { return end == next.begin; }
};

// In English, a single quote that follows a letter is an apostrophe, and does not start a string.
enum class Dialect { kExact, kEnglish };

class Marks;

class Tokens {
 public:
  Tokens(std::string_view text, Day today, const Parameters& parameters = {},
         Dialect dialect = Dialect::kExact);

  // The day from which the text's relative dates, such as "yesterday", are counted.
  Day today() const { return today_; }

  const Token& peek(size_t ahead = 0) const;
  const Token& take();

  // Whether the words of `phrase` come `ahead` tokens on.
  bool comes(std::string_view phrase, size_t ahead = 0) const;

  // Takes the words of `phrase` if they all come next.
  bool accept(std::string_view phrase);
  void expect(std::string_view phrase);

  // Takes a final semicolon, if any. `what` says what else could have come next.
  void expect_end(std::string_view what = {});

  // "expected <what>, but found <the next token>"
  [[nodiscard]] Error expected(std::string_view what) const;

  // Calls change(token, ahead) on each token still to come that is this word.
  template <class Change>
  void change_each(std::string_view word, Change change) {
    for (size_t i = index_; i < tokens_.size(); ++i) {
      if (tokens_[i].kind == Token::Kind::kWord && tokens_[i].is(word))
        change(tokens_[i], i - index_);
    }
  }

  // Takes so many tokens, and gives them as a text of their own, whose end has the next one's text.
  Tokens take_part(size_t count);

  size_t size() const { return tokens_.size(); }
  size_t index() const { return index_; }
  // That of the first token that begins at or after a byte of the text.
  size_t index_at(size_t position) const;
  // The text from token `first` up to the next one, with single spaces and no comments.
  std::string text_since(size_t first, bool with_values = false) const;

  // Where the parser records the parts that it finds, or null.
  Marks* marks = nullptr;

 private:
  Tokens(std::string_view text, Day today, std::vector<Token> tokens, Marks* marks)
      : marks(marks), text_(text), today_(today), tokens_(std::move(tokens)) {}

  std::string_view text_;
  Day today_;
  std::vector<Token> tokens_;
  size_t index_ = 0;
};

// The text with the values of its parameters written in.
std::string with_parameters(std::string_view text, const Parameters& parameters);

}  // namespace mimsy::language
