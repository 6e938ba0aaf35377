// The phrases that the builder offers. They are only suggestions: the parser and the resolver
// decide where each can go, and what needs parentheses.
#pragma once

#include <span>

#include "mimsy/language/marks.h"

namespace mimsy::language {

inline constexpr std::string_view kNewQuery = "select [series]";

struct Template {
  Sort sort;  // that of the formula, or of the part that the clause is added to
  std::string_view family;
  std::string_view label;
  std::string_view text;  // with gaps
};

std::span<const Template> formula_templates();
std::span<const Template> clause_templates();

// Phrases that can take each other's place, such as "ago" and "later".
const std::vector<std::vector<std::string_view>>& word_sets();

struct KnownWords {
  size_t length;  // in tokens
  bool is_replaceable;
};

// The longest of those phrases that comes next and has at most so many tokens, or else one token.
KnownWords known_words(const Tokens& tokens, size_t most);

}  // namespace mimsy::language
