// How far into the future a formula looks.
#pragma once

#include "mimsy/language/syntax.h"
#include "mimsy/sinks/summary.h"

namespace mimsy::language {

struct Foresight {
  Horizon horizon;
  std::string_view phrase;  // the words that look ahead
};

// Gives the furthest that any part of a formula reads ahead. The node must have been resolved.
Foresight foresight_of(const Node& node);

}  // namespace mimsy::language
