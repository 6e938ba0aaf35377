// A statement's text as a tree of parts, just as the parser has read it.
//
// The text may have gaps, such as "[symbol]". The parser is given a stand-in for each, so it needs
// no rules for them, and a statement that is only half written can be checked like any other.
#pragma once

#include "mimsy/language/statement.h"
#include "mimsy/language/vocabulary.h"

namespace mimsy::language {

// In bytes. Each choice for a part is tried on the whole text.
inline constexpr size_t kLongestTreeText = 5000;

struct Part {
  Sort sort;
  TextRange range;
  TextRange inner;  // without any parentheses around it
  size_t parent;
  bool is_gap = false;
  std::vector<size_t> children = {};
};

// The sort of the gap that comes next, which is then taken.
std::optional<Sort> accept_gap(Tokens& tokens);
std::string gap_for(Sort sort);
// The error for running a statement that still has a gap, if this one has.
std::optional<Error> unfilled_gap(const Request& request);

class Tree {
 public:
  // Throws the parser's error, with its position in `text`. Blank text is taken as a new query.
  Tree(std::string text, const Vocabulary& vocabulary);

  const std::string& text() const { return text_; }
  std::string_view text_of(TextRange range) const {
    return std::string_view(text_).substr(range.begin, range.size());
  }
  const Vocabulary& vocabulary() const { return *vocabulary_; }
  // In the order of the text, from the statement on. Each token is in just one leaf or gap.
  const std::vector<Part>& parts() const { return parts_; }
  const Part& operator[](size_t part) const { return parts_.at(part); }

  // Why it could not be run, with its stand-ins.
  std::optional<Error> mistake() const;
  // Whether running it would first try it as English, and so perhaps not do what the tree shows.
  bool may_be_english() const;

 private:
  std::string text_;
  const Vocabulary* vocabulary_;
  Statement statement_;
  std::vector<Part> parts_;
};

}  // namespace mimsy::language
