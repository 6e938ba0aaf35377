// Cuts Mimsy text into tokens, and walks them.
#include "mimsy/language/lexer.h"

#include <algorithm>

#include "mimsy/language/sql_text.h"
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
  Lexer(std::string_view text, Dialect dialect) : text_(text), dialect_(dialect) {}

  Token next() {
    skip_blanks();
    if (at_ == text_.size()) return {kEnd, "", at_, at_};
    const bool is_apostrophe =
        dialect_ == Dialect::kEnglish && at_ > 0 && is_word_character(text_[at_ - 1]);
    if (text_[at_] == '"' || (text_[at_] == '\'' && !is_apostrophe)) return read_string();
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
    const bool is_in_word = at_ > 0 && is_word_character(text_[at_ - 1]);
    if (text_[at_] == ':' && !is_in_word && end_of_word(at_ + 1) > at_ + 1) {
      return take(kSign, end_of_word(at_ + 1));
    }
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
  Dialect dialect_;
  size_t at_ = 0;
};

constexpr size_t kMostBoundBytes = 1'000'000;

bool is_parameter(const Token& token) {
  return token.kind == kSign && token.text.size() > 1 && token.text.starts_with(':');
}

const ParameterValue& value_of(const Token& token, const Parameters& parameters) {
  const std::string name = token.text.substr(1);
  const auto found = parameters.find(lower(name));
  if (found == parameters.end()) {
    std::vector<std::string> known;
    for (const auto& [other, value] : parameters) known.push_back(other);
    throw Error(sqlstate::kUnknownParameter, "parameter \"{}\" has no value", abbreviate(name))
        .with_hint(known.empty() ? R"(Give values as the second argument: '{"name": "IBM"}'.)"
                                 : did_you_mean(name, known))
        .at(token.begin);
  }
  if (found->second.constants.empty()) {
    throw Error(sqlstate::kBadArgument,
                "parameter \"{}\" must be a string, a number, or a list of one or more",
                abbreviate(name))
        .at(token.begin);
  }
  return found->second;
}

// Appends a parameter's value as tokens, all at the parameter's position. A list is put in
// parentheses, unless it follows "(" or "," and so is already inside a list.
void add_value(std::vector<Token>& tokens, Token token, const ParameterValue& value) {
  const auto add_sign = [&](const char* sign) {
    tokens.push_back({kSign, sign, token.begin, token.end, true});
  };
  const bool brackets = value.is_list && (tokens.empty() || !tokens.back().is_any({"(", ","}));
  if (brackets) add_sign("(");
  for (const Constant& constant : value.constants) {
    if (&constant != &value.constants.front()) add_sign(",");
    token.become(constant);
    tokens.push_back(token);
  }
  if (brackets) add_sign(")");
}

}  // namespace

bool Token::is(std::string_view word) const {
  return kind != kString && kind != kEnd && same_word(text, word);
}

bool Token::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return is(word); });
}

void Token::become(const Constant& constant) {
  kind = constant.is_number ? kNumber : kString;
  text = constant.text;
  is_bound = true;
}

Tokens::Tokens(std::string_view text, Day today, const Parameters& parameters, Dialect dialect)
    : text_(text), today_(today) {
  if (text.size() > kLongestQuery) {
    throw Error(sqlstate::kLimit, "query is longer than {} bytes", kLongestQuery);
  }
  Lexer lexer(text, dialect);
  size_t bound = 0;
  do {
    Token token = lexer.next();
    if (!is_parameter(token)) {
      tokens_.push_back(std::move(token));
      continue;
    }
    const ParameterValue& value = value_of(token, parameters);
    for (const Constant& constant : value.constants) bound += constant.text.size() + 1;
    if (bound > kMostBoundBytes) {
      throw Error(sqlstate::kLimit, "the parameters come to more than {} bytes", kMostBoundBytes)
          .at(token.begin);
    }
    add_value(tokens_, token, value);
  } while (tokens_.back().kind != kEnd);
}

std::string with_parameters(std::string_view text, const Parameters& parameters) {
  std::string result;
  size_t done = 0;
  for (Tokens tokens(text, kFirstDay, parameters); tokens.peek().kind != kEnd;) {
    const Token& token = tokens.take();
    if (!token.is_bound) continue;
    if (token.begin >= done) result += text.substr(done, token.begin - done);
    done = token.end;
    const bool is_negative = token.kind == kNumber && token.text.starts_with('-');
    const std::string value = token.kind == kString ? mimsy_string(token.text)
                              : is_negative         ? "(" + token.text + ")"
                                                    : token.text;
    const bool is_apart =
        result.empty() || result.ends_with(' ') || result.ends_with('(') || token.kind == kSign;
    result += (is_apart ? "" : " ") + value;
    if (done < text.size() && (text[done] == '"' || text[done] == '\'')) result += ' ';
  }
  result += text.substr(done);
  if (result.size() > kLongestQuery) {
    throw Error(sqlstate::kLimit, "with its parameters, query is longer than {} bytes",
                kLongestQuery);
  }
  return result;
}

const Token& Tokens::peek(size_t ahead) const {
  return tokens_[std::min(index_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != kEnd) ++index_;
  return token;
}

Tokens Tokens::take_part(size_t count) {
  std::vector<Token> part;
  while (part.size() < count) part.push_back(take());
  part.push_back({kEnd, peek().text, peek().begin, peek().begin});
  return {text_, today_, std::move(part), marks};
}

size_t Tokens::index_at(size_t position) const {
  return std::ranges::lower_bound(tokens_, position, {}, &Token::begin) - tokens_.begin();
}

bool Tokens::comes(std::string_view phrase, size_t ahead) const {
  for (size_t begin = 0; begin < phrase.size(); ++ahead) {
    // Most phrases that are tried differ at the first letter. The bit 0x20 is a letter's case.
    if ((peek(ahead).text[0] | 0x20) != (phrase[begin] | 0x20)) return false;
    const size_t end = std::min(phrase.find(' ', begin), phrase.size());
    if (!peek(ahead).is(phrase.substr(begin, end - begin))) return false;
    begin = end + 1;
  }
  return true;
}

bool Tokens::accept(std::string_view phrase) {
  if (!comes(phrase)) return false;
  index_ += std::ranges::count(phrase, ' ') + 1;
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
  const std::string found = token.kind == kEnd && token.text.empty()
                                ? "the end of the query"
                                : fmt::format("\"{}\"", abbreviate(token.text));
  return Error(sqlstate::kSyntax, "expected {}, but found {}", what, found).at(token.begin);
}

std::string Tokens::text_since(size_t first, bool with_values) const {
  std::string result;
  for (size_t i = first; i < index_; ++i) {
    const bool shows_value = with_values && tokens_[i].is_bound;
    if (i > first && tokens_[i].begin == tokens_[i - 1].begin) {
      if (shows_value) result += tokens_[i].text + (tokens_[i].is(",") ? " " : "");
      continue;
    }
    if (i > first && !tokens_[i - 1].touches(tokens_[i])) result += ' ';
    result += shows_value ? tokens_[i].text
                          : text_.substr(tokens_[i].begin, tokens_[i].end - tokens_[i].begin);
  }
  return result;
}

}  // namespace mimsy::language
