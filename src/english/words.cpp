// Cuts a question into words, and matches patterns against them.
#include "mimsy/english/words.h"

#include <set>

#include "mimsy/english/vocabulary.h"
#include "mimsy/language/atoms.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using language::Token;
using enum Word::Kind;

bool is_digits(const Token& token) {
  return token.kind == Token::Kind::kNumber && !token.is_bound &&
         std::ranges::all_of(token.text, is_digit);
}

Word::Article article_named(std::string_view word) {
  using enum Word::Article;
  if (word == "the") return kThe;
  if (is_in_list(word, "a an")) return kA;
  return is_in_list(word, "its their own") ? kIts : kNone;
}

// Joins and splits the tokens of the exact language into the words of English.
class WordCutter {
 public:
  WordCutter(const language::Request& request, const std::function<bool(std::string_view)>& is_name)
      : tokens_(request.text, kFirstDay, request.parameters, language::Dialect::kEnglish),
        is_name_(is_name) {}

  std::vector<Word> cut() {
    while (tokens_.peek().kind != Token::Kind::kEnd) read_next();
    words_.push_back({kEnd, "", tokens_.peek().begin, tokens_.peek().end});
    return std::move(words_);
  }

 private:
  bool touches_next(size_t ahead) const {
    return tokens_.peek(ahead).touches(tokens_.peek(ahead + 1));
  }
  bool touches_last() const { return !words_.empty() && words_.back().end == tokens_.peek().begin; }

  void add(Word::Kind kind, std::string text, size_t begin, size_t end) {
    Word& word = words_.emplace_back(std::exchange(next_, Word{kWord, "", 0, 0}));
    word.is_joined = words_.size() > 1 && words_[words_.size() - 2].end == begin;
    word.kind = kind;
    word.text = std::move(text);
    word.begin = begin;
    word.end = end;
    if (word.article == Word::Article::kNone) word.lead = begin;
    if (kind == kSign && word.text == "(") ++depth_;
    if (kind == kSign && word.text == ")") --depth_;
    word.depth = depth_;
    word.lower = lower(word.text);
    word.stem = kind == kWord ? stem_of(word.lower) : word.lower;
    word.bits = {static_cast<uint8_t>(bit_for(word.lower)),
                 static_cast<uint8_t>(bit_for(word.stem))};
    if (kind == kNumber) word.number = parse_double(word.text).value_or(0);
  }

  void read_next() {
    if (read_date() || read_mark()) return;
    const Token& token = tokens_.take();
    switch (token.kind) {
      case Token::Kind::kNumber: return read_number(token);
      case Token::Kind::kWord: return read_word(token);
      case Token::Kind::kSign:
        return add(kSign, token.is_any({"?", "!", ":"}) ? "," : token.text, token.begin, token.end);
      default: next_.is_atom = is_atom(token); add(kString, token.text, token.begin, token.end);
    }
  }

  // 2015-03-02, 6/29/2018 or 2016-03.
  bool read_date() {
    const auto has_part = [&](size_t ahead) {
      return tokens_.peek(ahead).is_any({"-", "/"}) && touches_next(ahead - 1) &&
             touches_next(ahead) && is_digit(tokens_.peek(ahead + 1).text[0]);
    };
    if (!is_digits(tokens_.peek()) || !has_part(1)) return false;
    const bool is_month = tokens_.peek().text.size() + tokens_.peek(2).text.size() == 6 &&
                          tokens_.peek().text.size() % 2 == 0;
    if (!has_part(3) && !is_month) return false;
    const size_t begin = tokens_.peek().begin;
    std::string text;
    size_t end = begin;
    for (size_t left = has_part(3) ? 5 : 3; left > 0; --left) {
      end = tokens_.peek().end;
      text += tokens_.take().text;
    }
    if (text.ends_with('.')) text.pop_back();
    add(kDate, text, begin, end);
    return true;
  }

  // Takes "$", a hyphen inside a phrase, or an apostrophe, none of which is a word.
  bool read_mark() {
    const Token& mark = tokens_.peek();
    const Token& after = tokens_.peek(1);
    if (mark.is_any({"[", "]", "`"})) {
      // They are how some databases quote a column's name.
    } else if (mark.is("$") && touches_next(0)) {
      next_.is_money = true;
    } else if (mark.is("-") && touches_last() && touches_next(0) && joins_words(after)) {
      next_.is_hyphenated = true;
    } else if (mark.is("'") && !words_.empty()) {
      const bool has_ending = touches_next(0) && after.kind == Token::Kind::kWord;
      tokens_.take();
      add_ending(has_ending ? lower(tokens_.take().text) : "s", mark.begin);
      return true;
    } else {
      return false;
    }
    tokens_.take();
    return true;
  }

  // "high-low" is a difference, and "all-time" is not.
  bool joins_words(const Token& after) const {
    constexpr std::string_view kPrices = "open high low close";
    return after.kind == Token::Kind::kWord && words_.back().kind != kSign &&
           !(is_in_list(words_.back().lower, kPrices) && is_in_list(lower(after.text), kPrices));
  }

  // What follows an apostrophe.
  void add_ending(std::string ending, size_t position) {
    if (ending.ends_with('.')) ending.pop_back();
    Word last = words_.back();
    if (ending == "s" && !is_in_list(last.lower, "what where how who when it that there")) {
      words_.back().is_possessive = true;
    } else if (ending == "t" && last.lower.ends_with('n')) {
      words_.pop_back();
      add(kWord, last.text.substr(0, last.text.size() - 1), last.begin, last.end - 1);
      add(kWord, "not", last.end - 1, position + 2);
    } else {
      add(kWord, ending == "s" ? "is" : "'" + ending, position, position + ending.size() + 1);
    }
  }

  // Commas may part its thousands.
  void read_number(const Token& first) {
    std::string text = first.text;
    size_t end = first.end;
    while (is_digits(first) && first.text.size() <= 3 && tokens_.peek().is(",") &&
           tokens_.peek().begin == end && touches_next(0) &&
           tokens_.peek(1).kind == Token::Kind::kNumber &&
           std::min(tokens_.peek(1).text.find('.'), tokens_.peek(1).text.size()) == 3) {
      tokens_.take();
      end = tokens_.peek().end;
      text += tokens_.take().text;
    }
    if (text.ends_with('.')) text.pop_back();
    add(kNumber, text, first.begin, end);
  }

  void read_word(const Token& token) {
    constexpr std::string_view kCurlyApostrophe = "\u2019";
    std::string_view text = token.text;
    const bool ends_sentence = text.size() > 1 && text.ends_with('.') && !is_name_(text);
    if (ends_sentence) text.remove_suffix(1);
    const size_t apostrophe = text.find(kCurlyApostrophe);
    if (apostrophe != 0 && apostrophe != std::string_view::npos) {
      add_parts(text.substr(0, apostrophe), token.begin);
      const std::string_view ending = text.substr(apostrophe + kCurlyApostrophe.size());
      if (!words_.empty())
        add_ending(ending.empty() ? "s" : lower(ending), token.begin + apostrophe);
    } else {
      add_parts(text, token.begin);
    }
  }

  // "200dma" and "sma_50" are two words each, unless they are names.
  void add_parts(std::string_view text, size_t begin) {
    const auto is_figure = [](char c) { return is_digit(c) || c == '.'; };
    const bool has_parts =
        std::ranges::any_of(text, [](char c) { return is_digit(c) || c == '_'; });
    // A name that "as" gives, such as avg_volume, stays one word wherever it comes.
    if (has_parts && !words_.empty() && words_.back().lower == "as")
      given_names_.insert(lower(text));
    if (!has_parts || given_names_.contains(lower(text)) || is_name_(text))
      return add_plain(text, begin);
    for (std::string_view rest = text; !rest.empty();) {
      const size_t start = begin + (text.size() - rest.size());
      next_.goes_on = start != begin && !rest.starts_with('_');
      if (const std::string_view number = take_while(rest, is_figure); !number.empty()) {
        add(parse_double(number) ? kNumber : kWord, std::string(number), start,
            start + number.size());
      } else if (take_while(rest, [](char c) { return c == '_'; }).empty()) {
        add_plain(take_while(rest, [&](char c) { return !is_figure(c) && c != '_'; }), start);
      }
    }
  }

  void add_plain(std::string_view text, size_t begin) {
    using enum Word::Article;
    const std::string word = lower(text);
    const bool is_capital_a = text == "A" && !words_.empty() && is_name_(text);
    const Word::Article article = article_named(word);
    if (article != kNone && !is_capital_a) {
      if (next_.article == kNone) next_.lead = begin;
      next_.article = article;
    } else if (const std::optional<int> number = number_named(word)) {
      add(kNumber, std::to_string(*number), begin, begin + text.size());
    } else {
      add(kWord, std::string(text), begin, begin + text.size());
    }
  }

  language::Tokens tokens_;
  const std::function<bool(std::string_view)>& is_name_;
  std::vector<Word> words_;
  std::set<std::string> given_names_;
  int depth_ = 0;
  Word next_{kWord, "", 0, 0};  // has the marks that the next word will get
};

}  // namespace

Words::Words(const language::Request& request, const std::function<bool(std::string_view)>& is_name)
    : words_(WordCutter(request, is_name).cut()),
      has_small_letters_(has_lower_case(request.text)) {}

const Word& Words::take() {
  const Word& word = peek();
  skip(1);
  return word;
}

// Most of a question's time is spent here, so the pattern is read in one pass.
size_t Words::longest_match(std::string_view pattern, size_t ahead) const {
  size_t longest = 0;
  size_t count = 0;  // of the words that this way of saying it has matched
  bool has_choice = false;
  for (size_t begin = 0, end = 0; begin < pattern.size(); begin = end + 1) {
    for (end = begin; end < pattern.size() && !Pattern::is_mark(pattern[end]);) ++end;
    const Word& word = peek(ahead + count);
    const std::string_view choice = pattern.substr(begin, end - begin);
    has_choice |= word.kind != kString && (choice == word.lower || choice == word.stem);
    if (end < pattern.size() && pattern[end] == '/') continue;
    const bool is_optional = end < pattern.size() && pattern[end] == '?';
    if (is_optional) ++end;
    if (std::exchange(has_choice, false)) {
      ++count;
    } else if (!is_optional) {
      count = 0;
      end = std::min(pattern.find('|', end), pattern.size());
    }
    if (end == pattern.size() || pattern[end] == '|')
      longest = std::max(longest, std::exchange(count, 0));
  }
  return longest;
}

std::string Words::text_since(size_t first) const {
  std::string text;
  for (size_t i = first; i < index_; ++i)
    (text += i == first || words_[i].is_joined ? "" : " ") += words_[i].lower;
  return text;
}

}  // namespace mimsy::english
