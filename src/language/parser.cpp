// The grammar of statements.
#include "mimsy/language/parser.h"

#include "mimsy/language/formula_parser.h"
#include "mimsy/language/phrases.h"

namespace mimsy::language {
namespace {

Attribute parse_attribute(Tokens& tokens) {
  const size_t first = tokens.index();
  Attribute attribute;
  attribute.expression = parse_expression(tokens);
  attribute.text = tokens.text_since(first);
  if (tokens.accept("as")) {
    if (tokens.peek().is("when") || tokens.peek().text.empty()) throw tokens.expected("a name");
    attribute.name = parse_name(tokens, "a name");
  }
  return attribute;
}

}  // namespace

Query parse(std::string_view text) {
  Tokens tokens(text);
  Query query;
  if (tokens.accept("for")) {
    tokens.expect("each");
    tokens.expect("stock");
    query.for_each = true;
  }
  if (!tokens.peek().is_any({"select", "show", "graph"})) throw tokens.expected("\"select\"");
  tokens.take();
  do {
    if (query.attributes.size() == kMostAttributes) {
      throw Error(sqlstate::kLimit, "query has more than {} attributes", kMostAttributes)
          .at(tokens.peek().begin);
    }
    query.attributes.push_back(parse_attribute(tokens));
  } while (tokens.accept(","));
  if (tokens.accept("when")) query.condition = parse_condition(tokens);

  const bool ended = tokens.accept(";");
  if (tokens.peek().kind != Token::Kind::kEnd) {
    throw tokens.expected(ended             ? "the end of the query"
                          : query.condition ? R"("and", "or" or the end of the query)"
                                            : R"(",", "when" or the end of the query)");
  }
  return query;
}

}  // namespace mimsy::language
