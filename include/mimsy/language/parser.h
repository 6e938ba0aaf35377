// The grammar of statements, each of which may end with ";":
//
//   query     := ["for each stock"] ("select" | "show" | "graph") attribute {"," attribute}
//                ["when" condition] ["save as" ["view"] name ["replacing"]]
//   attribute := expression ["as" name] [repeat] | atom
//   create    := "create" ["portfolio"] name ["("] holding {[","] holding} [")"] ["replacing"]
//   holding   := symbol shares price ["on" date]
//   define    := "define" ["portfolio"] name "as" (expression | condition)
//   other     := ("store" | "save" | "drop") ["portfolio"] name
#pragma once

#include "mimsy/language/statement.h"

namespace mimsy::language {

inline constexpr size_t kMostAttributes = 1000;
// A function takes at most 100 arguments, and mimsy.repeat() needs three for each.
inline constexpr size_t kMostAttributesInRepeat = 32;

Statement parse(std::string_view text, Day today);

}  // namespace mimsy::language
