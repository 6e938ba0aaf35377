// Cuts Mimsy text into tokens, and walks them.
#include "mimsy/language/lexer.h"

#include <algorithm>

#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

bool is_word_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.' || !is_ascii(c);
}

bool is_number(std::string_view text) {
  return (is_digit(text.front()) || text.front() == '.') && parse_double(text).has_value();
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next() {
    skip_blanks();
    if (at_ == text_.size()) return {kEnd, "", at_, at_};
    if (text_[at_] == '"' || text_[at_] == '\'') return read_string();
    return is_word_character(text_[at_]) ? read_word() : read_sign();
  }

 private:
  std::string_view rest() const { return text_.substr(at_); }

  void skip_blanks() {
    while (at_ < text_.size()) {
      if (is_space(text_[at_])) {
        ++at_;
      } else if (rest().starts_with("--")) {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else {
        return;
      }
    }
  }

  Token take(Token::Kind kind, size_t end) {
    const size_t begin = std::exchange(at_, end);
    return {kind, std::string(text_.substr(begin, end - begin)), begin, end};
  }

  size_t end_of_word(size_t from) const {
    while (from < text_.size() && is_word_character(text_[from])) ++from;
    return from;
  }

  Token read_word() {
    const size_t end = end_of_word(at_);
    // The sign of an exponent, as in 1e-5, does not end a number.
    if (end < text_.size() && (text_[end] == '-' || text_[end] == '+')) {
      const size_t longer = end_of_word(end + 1);
      if (is_number(text_.substr(at_, longer - at_))) return take(kNumber, longer);
    }
    return take(is_number(text_.substr(at_, end - at_)) ? kNumber : kWord, end);
  }

  Token read_sign() {
    for (const std::string_view sign : {"<=", ">=", "<>", "!="}) {
      if (rest().starts_with(sign)) return take(kSign, at_ + 2);
    }
    return take(kSign, at_ + 1);
  }

  // A doubled quote stands for itself, as in SQL.
  Token read_string() {
    const size_t begin = at_;
    const char quote = text_[begin];
    std::string contents;
    while (true) {
      const size_t close = text_.find(quote, at_ + 1);
      if (close == std::string_view::npos) {
        throw Error(sqlstate::kSyntax, "this string has no closing quote").at(begin);
      }
      contents += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (!rest().starts_with(quote)) return {kString, std::move(contents), begin, at_};
      contents += quote;
    }
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

bool Token::is(std::string_view word) const { return kind != kString && same_word(text, word); }

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return is(word); });
}

Tokens::Tokens(std::string_view text, Day today) : text_(text), today_(today) {
  if (text.size() > kLongestQuery) {
    throw Error(sqlstate::kLimit, "query is longer than {} bytes", kLongestQuery);
  }
  Lexer lexer(text);
  do {
    tokens_.push_back(lexer.next());
  } while (tokens_.back().kind != kEnd);
}

const Token& Tokens::peek(size_t ahead) const {
  return tokens_[std::min(index_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != kEnd) ++index_;
  return token;
}

bool Tokens::accept(std::string_view phrase) {
  size_t count = 0;
  for (size_t begin = 0; begin < phrase.size(); ++count) {
    const size_t end = std::min(phrase.find(' ', begin), phrase.size());
    if (!peek(count).is(phrase.substr(begin, end - begin))) return false;
    begin = end + 1;
  }
  index_ += count;
  return true;
}

void Tokens::expect(std::string_view phrase) {
  if (!accept(phrase)) throw expected(fmt::format("\"{}\"", phrase));
}

void Tokens::expect_end(std::string_view what) {
  const bool ended = accept(";");
  if (peek().kind == kEnd) return;
  throw expected(ended || what.empty() ? "the end of the query"
                                       : fmt::format("{} or the end of the query", what));
}

Error Tokens::expected(std::string_view what) const {
  const Token& token = peek();
  const std::string found =
      token.kind == kEnd ? "the end of the query" : fmt::format("\"{}\"", abbreviate(token.text));
  return Error(sqlstate::kSyntax, "expected {}, but found {}", what, found).at(token.begin);
}

std::string Tokens::text_since(size_t first) const {
  std::string result;
  for (size_t i = first; i < index_; ++i) {
    if (i > first && !tokens_[i - 1].touches(tokens_[i])) result += ' ';
    result += text_.substr(tokens_[i].begin, tokens_[i].end - tokens_[i].begin);
  }
  return result;
}

}  // namespace mimsy::language
