// What the builder offers for a part of a statement. Each offer has been tried on the whole text.
#pragma once

#include "mimsy/language/tree.h"

namespace mimsy::language {

struct Offer {
  std::string family;
  std::string label;
  std::string text;     // the whole statement with the change, or empty if it is refused
  std::string refusal;  // only a removal and a typed value are offered although they are refused
  size_t next = 0;      // the part of that text to select, or 0
  bool is_current = false;
};

// `entry` is a value that has been typed for the part, or the start of a name.
std::vector<Offer> offers_for(const Tree& tree, size_t part, std::string_view entry = {});

}  // namespace mimsy::language
