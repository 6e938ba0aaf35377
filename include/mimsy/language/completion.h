// What may come next in a statement that is being typed, which is found by asking the parser.
#pragma once

#include "mimsy/language/marks.h"

namespace mimsy::language {

struct Expectation {
  std::vector<Sort> sorts;  // of names
  std::vector<std::string_view> keywords;
};

// After text that is not in the exact language, and so may be English, anything may come.
Expectation expected_after(std::string_view text, Day today);

}  // namespace mimsy::language
