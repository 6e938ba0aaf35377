// Changes to one part of a statement's text, which leave the other parts as they were.
//
// Nothing here knows the grammar. A change is parsed, and is good if the tree has kept its other
// parts. If it has not, the change is tried with parentheses, with a comma, or in another place.
#pragma once

#include "mimsy/language/tree.h"

namespace mimsy::language {

struct Edit {
  std::optional<Tree> tree = {};
  TextRange range = {};                           // of the new words
  std::string refusal = "it does not fit there";  // if there is no tree
};

// Some of the text of a new part. A formula must remain one part in it.
struct Fragment {
  std::string_view text;
  bool is_formula = false;
};

Edit replace_part(const Tree& tree, size_t part, std::span<const Fragment> fragments);
Edit replace_leaf(const Tree& tree, size_t leaf, std::string_view text);
// A clause that starts with a comma is a new item of a list.
Edit add_clause(const Tree& tree, size_t owner, std::string_view clause);
// Refuses an edit that brings a mistake into the statement.
Edit checked(const Tree& before, Edit edit);
// Keeps as much as it can of what is around the part. What cannot be done without becomes a gap.
// The edit has been checked.
Edit remove_part(const Tree& tree, size_t part);

// The edit's text, with any comments that it has cut out added at the end.
std::string text_with_comments(const Tree& before, const Tree& after);

}  // namespace mimsy::language
