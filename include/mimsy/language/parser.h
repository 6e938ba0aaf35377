// The grammar of statements, each of which may end with ";":
//
//   query     := ["for each stock" ["in" stocks]] ("select" | "show" | "graph" | "summarize")
//                attribute {"," attribute} ["by" key] ["when" condition ["at most once in" period]]
//                [("top" | "bottom") count "by" expression]
//                ["order by" key {"," key}] ["limit" count ["offset" count] ["for each stock"]]
//                ["save as" ["view"] name ["replacing"]]
//   attribute := expression ["as" name] [repeat] | atom
//   create    := "create" ["portfolio"] name ["("] holding {[","] holding} [")"] ["replacing"]
//   holding   := symbol shares price ["on" date]
//   define    := "define" ["portfolio"] name ["(" name {"," name} ")"] "as" body
//   body      := expression | condition
//   watch     := "watch" name "as" query ["replacing"]
//   backtest  := as in backtest_parser.h, and then ["save as" ["view"] name ["replacing"]]
//   other     := ("store" | "save" | "drop") ["portfolio" | "watch"] name
#pragma once

#include <string_view>
#include <vector>

#include "mimsy/language/catalog.h"
#include "mimsy/language/lexer.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

inline constexpr size_t kMostAttributes = 1000;
// A function takes at most 100 arguments, and mimsy.repeat() needs three for each.
inline constexpr size_t kMostAttributesInRepeat = 32;

Statement parse(const Request& request, Day today);
Statement parse(Tokens& tokens, const Parameters& parameters = {});

std::vector<std::string_view> keywords();

// The text of a definition: [ "(" name {"," name} ")" "as" ] formula.

struct ParsedDefinition {
  std::vector<std::string> parameters;  // in lower case
  std::vector<NodePtr> defaults;        // for each of those, or null
  NodePtr body;
};

// All but the body.
ParsedDefinition parameters_of(const NamedObject& definition);

// Parses what follows the name in "define", when the arguments' values are not known yet.
ParsedDefinition parse_new_definition(Tokens& tokens);

// Parses a stored definition. Constant arguments are substituted, so they can be periods or dates.
// A null argument is one whose value is not known yet.
ParsedDefinition parse_definition(const NamedObject& definition, std::span<const NodePtr> arguments,
                                  Day today);

// Whether a word such as "buy" or "deposit" comes next, and then a number.
bool starts_ledger_command(const Tokens& tokens);
AddToLedger parse_ledger_command(Tokens& tokens);

}  // namespace mimsy::language
