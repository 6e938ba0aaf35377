// The grammar of statements, each of which may end with ";":
//
//   query     := ["for each stock" ["in" stocks]] ("select" | "show" | "graph" | "summarize")
//                attribute {"," attribute} ["by" key] ["when" condition ["at most once in" period]]
//                [("top" | "bottom") count "by" expression] ["save as" ["view"] name ["replacing"]]
//   attribute := expression ["as" name] [repeat] | atom
//   create    := "create" ["portfolio"] name ["("] holding {[","] holding} [")"] ["replacing"]
//   holding   := symbol shares price ["on" date]
//   define    := "define" ["portfolio"] name ["(" name {"," name} ")"] "as" body
//   body      := expression | condition
//   watch     := "watch" name "as" query ["replacing"]
//   other     := ("store" | "save" | "drop") ["portfolio" | "watch"] name
#pragma once

#include <string_view>
#include <vector>

#include "mimsy/language/statement.h"

namespace mimsy::language {

inline constexpr size_t kMostAttributes = 1000;
// A function takes at most 100 arguments, and mimsy.repeat() needs three for each.
inline constexpr size_t kMostAttributesInRepeat = 32;

Statement parse(const Request& request, Day today);

std::vector<std::string_view> keywords();

}  // namespace mimsy::language
