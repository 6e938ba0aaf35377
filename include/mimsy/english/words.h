// The words of a question, and the patterns by which the grammar knows them.
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::english {

// One of 256 bits for each spelling, so that most patterns are ruled out without being read.
constexpr size_t bit_for(std::string_view word) {
  uint32_t hash = 0;
  for (const char c : word) hash = (hash + static_cast<uint8_t>(c)) * 0x9E3779B1;
  return hash >> 24;
}

// Ways to say one thing, with "|" between them. In each, a space parts the words, "/" gives a
// choice of words, and "?" ends a word that may be left out: "all time high|record high/peak?".
// A word matches as it is spelt or as its stem, so "rise" also matches "rose". Articles are left
// out.
class Pattern {
 public:
  // NOLINTNEXTLINE(*-explicit-*): the grammar is written in string literals
  consteval Pattern(const char* text) : text_(text) {
    bool may_be_first = true;
    for (size_t begin = 0, end = 0; begin < text_.size(); begin = end + 1) {
      for (end = begin; end < text_.size() && !is_mark(text_[end]);) ++end;
      const size_t bit = bit_for(text_.substr(begin, end - begin));
      if (may_be_first) first_words_[bit / 64] |= uint64_t{1} << (bit % 64);
      const char mark = end < text_.size() ? text_[end] : '|';
      if (mark == '?' && end + 1 < text_.size() && text_[end + 1] == ' ') ++end;
      if (mark == ' ' || mark == '|') may_be_first = mark == '|';
    }
  }

  std::string_view text() const { return text_; }
  bool may_start_with(size_t bit) const { return (first_words_[bit / 64] >> (bit % 64) & 1) != 0; }

  static constexpr bool is_mark(char c) { return c == ' ' || c == '/' || c == '|' || c == '?'; }

 private:
  std::string_view text_;
  std::array<uint64_t, 4> first_words_{};
};

struct Word {
  enum class Kind { kWord, kNumber, kDate, kString, kSign, kEnd };
  // The word before it, which is not in the list.
  enum class Article { kNone, kA, kThe, kIts };

  bool is_word() const { return kind == Kind::kWord; }
  bool is_number() const { return kind == Kind::kNumber; }
  bool is_year() const { return number >= 1800 && number <= 2200 && !is_money && text.size() == 4; }
  bool is_plural() const { return kind == Kind::kWord && lower.ends_with('s') && lower != stem; }

  Kind kind;
  std::string text;
  size_t begin;
  size_t end;
  size_t lead = 0;  // where its article begins, or else the word itself
  std::string lower = {};
  std::string stem = {};
  std::array<uint8_t, 2> bits = {};  // for those two
  double number = 0;
  int depth = 0;  // in parentheses, after it
  Article article = Article::kNone;
  bool is_joined = false;      // to the word before, as "x" is in "3x"
  bool goes_on = false;        // from the word before, which has no space after it, as in "top_50"
  bool is_hyphenated = false;  // to the word before
  bool is_possessive = false;
  bool is_money = false;  // it follows "$"
  bool is_atom = false;
};

class Words {
 public:
  // `is_name` says whether a word of letters and digits, such as "3M", should stay whole.
  Words(const language::Request& request, const std::function<bool(std::string_view)>& is_name);

  const Word& peek(size_t ahead = 0) const {
    return words_[std::min(index_ + ahead, words_.size() - 1)];
  }
  // The word that comes `back` places before the one that is `ahead`, or else the end.
  const Word& before(size_t ahead, size_t back = 1) const {
    return index_ + ahead < back ? words_.back()
                                 : words_[std::min(index_ + ahead - back, words_.size() - 1)];
  }
  // Of those that have been taken.
  const Word& last(size_t back = 1) const { return before(0, back); }
  const Word& take();
  void skip(size_t count) { index_ = std::min(index_ + count, words_.size() - 1); }
  size_t index() const { return index_; }
  void go_back_to(size_t index) { index_ = index; }
  bool at_end() const { return peek().kind == Word::Kind::kEnd; }
  size_t position() const { return peek().begin; }
  bool is_in_parentheses() const { return last().depth > 0; }

  // How many words the longest way of saying it takes, `ahead` words on. 0 if none comes.
  size_t match(const Pattern& pattern, size_t ahead = 0) const {
    const auto [spelt, stem] = peek(ahead).bits;
    return pattern.may_start_with(spelt) || pattern.may_start_with(stem)
               ? longest_match(pattern.text(), ahead)
               : 0;
  }
  // The same, for a pattern that is not known when the program is compiled.
  size_t longest_match(std::string_view pattern, size_t ahead) const;
  bool comes(const Pattern& pattern, size_t ahead = 0) const { return match(pattern, ahead) != 0; }
  bool accept(const Pattern& pattern) {
    const size_t count = match(pattern);
    skip(count);
    return count != 0;
  }

  // Tries a rule, and goes back to where it began if the result is false or empty.
  template <class Rule>
  auto attempt(Rule rule) {
    const size_t start = index_;
    auto found = rule();
    if (!found) index_ = start;
    return found;
  }
  // What a rule would give `ahead` words on. No word is taken.
  template <class Rule>
  auto look_ahead(size_t ahead, Rule rule) {
    const size_t start = index_;
    skip(ahead);
    auto found = rule();
    index_ = start;
    return found;
  }

  // The row whose `words` match the most words, and how many. Of equals, it is the first.
  template <class Row>
  std::pair<const Row*, size_t> find(std::span<const Row> table, size_t ahead = 0) const {
    std::pair<const Row*, size_t> best{nullptr, 0};
    for (const Row& row : table) {
      if (const size_t count = match(row.words, ahead); count > best.second) best = {&row, count};
    }
    return best;
  }
  template <class Row>
  size_t match(std::span<const Row> table, size_t ahead = 0) const {
    return find(table, ahead).second;
  }
  template <class Row>
  bool comes(std::span<const Row> table, size_t ahead = 0) const {
    return match(table, ahead) != 0;
  }
  template <class Row>
  const Row* accept(std::span<const Row> table) {
    const auto [row, count] = find(table);
    skip(count);
    return row;
  }

  // The words from `first` up to the next one, in lower case.
  std::string text_since(size_t first) const;
  // Whether any word has a small letter, so that one in capitals stands out as a symbol.
  bool has_small_letters() const { return has_small_letters_; }

 private:
  std::vector<Word> words_;
  size_t index_ = 0;
  bool has_small_letters_ = false;
};

}  // namespace mimsy::english
