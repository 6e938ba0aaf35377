// The text of a definition: [ "(" name {"," name} ")" "as" ] formula.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/lexer.h"

namespace mimsy::language {

struct ParsedDefinition {
  std::vector<std::string> parameters;  // in lower case
  NodePtr body;
};

// Parses what follows the name in "define", when the arguments' values are not known yet.
ParsedDefinition parse_new_definition(Tokens& tokens);

// Parses a stored definition. Constant arguments are substituted, so they can be periods or dates.
ParsedDefinition parse_definition(const NamedObject& definition, std::span<const NodePtr> arguments,
                                  Day today);

}  // namespace mimsy::language
