// The words that are suggested for a leaf of a statement's tree: names, numbers, periods and dates.
#pragma once

#include "mimsy/language/tree.h"

namespace mimsy::language {

inline constexpr std::string_view kTyped = "Typed";

struct Suggestion {
  std::string_view family;
  std::string label;
  std::string text;
  bool is_step = false;  // towards a value, as a date's year is, so that the leaf stays selected
};

// They keep what they do not change, such as a period's unit. None has been checked.
std::vector<Suggestion> suggestions_for(const Tree& tree, size_t leaf, std::string_view entry);

}  // namespace mimsy::language
