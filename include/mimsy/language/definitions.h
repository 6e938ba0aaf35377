// The text of a definition: [ "(" name {"," name} ")" "as" ] formula.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/lexer.h"

namespace mimsy::language {

struct ParsedDefinition {
  std::vector<std::string> parameters;  // in lower case
  NodePtr body;
};

// After the name in "define". Nothing is known of the arguments yet.
ParsedDefinition parse_new_definition(Tokens& tokens);

// An argument that is a number or a string is put in as that, so it can be a period or a date.
ParsedDefinition parse_definition(const NamedObject& definition, std::span<const NodePtr> arguments,
                                  Day today);

}  // namespace mimsy::language
