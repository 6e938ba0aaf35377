// The grammar of statements:
//
//   query     := ["for each stock"] ("select" | "show" | "graph") attribute {"," attribute}
//                ["when" condition] [";"]
//   attribute := expression ["as" name]
#pragma once

#include "mimsy/language/syntax.h"

namespace mimsy::language {

inline constexpr size_t kMostAttributes = 1000;

Query parse(std::string_view text);

}  // namespace mimsy::language
