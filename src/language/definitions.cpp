// The text of a definition.
#include "mimsy/language/parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/language/formula_parser.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

constexpr size_t kMostParameters = 100;

// A formula may also start with a parenthesis, but "as" never follows one.
bool has_parameters(const Tokens& tokens) {
  size_t ahead = 1;
  while (tokens.peek(ahead).kind != kEnd && !tokens.peek(ahead).is_any({"(", ")"})) ++ahead;
  return tokens.peek().is("(") && tokens.comes(") as", ahead);
}

NodePtr accept_default(Tokens& tokens) {
  if (!tokens.accept("=")) return nullptr;
  const size_t position = tokens.peek().begin;
  if (tokens.peek().kind == kNumber || tokens.peek().is("-"))
    return make_node(position, Number{parse_number(tokens, "a number")});
  return make_node(position, BareName{parse_name(tokens, "a number or a name")});
}

// The body is still null.
ParsedDefinition accept_parameters(Tokens& tokens) {
  ParsedDefinition parsed;
  std::vector<std::string>& names = parsed.parameters;
  if (!tokens.accept("(")) return parsed;
  do {
    const Token& token = tokens.peek();
    if (token.kind != kWord || is_connective(token) || unit_span(token) ||
        token.is_any({"the", "date", "stock"})) {
      throw tokens.expected("a name for an argument");
    }
    if (std::ranges::count(names, lower(token.text)) != 0) {
      throw Error(sqlstate::kDuplicateColumn, "two arguments are named \"{}\"", token.text)
          .at(token.begin);
    }
    if (names.size() == kMostParameters) {
      throw Error(sqlstate::kLimit, "a definition has more than {} arguments", kMostParameters)
          .at(token.begin);
    }
    names.push_back(lower(tokens.take().text));
    parsed.defaults.push_back(accept_default(tokens));
  } while (tokens.accept(","));
  tokens.expect(")");
  return parsed;
}

NodePtr parse_body(Tokens& tokens) {
  NodePtr body = FormulaParser(tokens).formula();
  if (!tokens.accept("starting at")) return body;
  return make_node(body->position,
                   Recursive{as_expression(body), FormulaParser(tokens).expression()});
}

bool counts_period(const Tokens& tokens, size_t ahead) {
  const bool hyphen =
      tokens.peek(ahead + 1).is("-") && tokens.peek(ahead).touches(tokens.peek(ahead + 1));
  return unit_span(tokens.peek(ahead + (hyphen ? 2 : 1))).has_value();
}

std::optional<Constant> constant_in(const Node& argument) {
  if (const auto* number = std::get_if<Number>(&argument.form);
      number != nullptr && !number->is_percent) {
    return Constant{true, fmt::format("{}", number->value)};
  }
  const auto* bare = std::get_if<BareName>(&argument.form);
  if (bare != nullptr && bare->name.quoted) return Constant{false, bare->name.text};
  return {};
}

// Lets an argument with no value yet stand as a period or a date.
void leave_open(Tokens& tokens, std::string_view parameter) {
  tokens.change_each(parameter, [&](Token& token, size_t ahead) {
    token.is_argument = true;
    if (counts_period(tokens, ahead)) token.become({true, "1"});
  });
}

}  // namespace

ParsedDefinition parse_new_definition(Tokens& tokens) {
  ParsedDefinition parsed = accept_parameters(tokens);
  tokens.expect("as");
  for (const std::string& name : parsed.parameters) leave_open(tokens, name);
  parsed.body = parse_body(tokens);
  return parsed;
}

ParsedDefinition parameters_of(const NamedObject& definition) {
  Tokens tokens(definition.body, kFirstDay);
  return has_parameters(tokens) ? accept_parameters(tokens) : ParsedDefinition();
}

ParsedDefinition parse_definition(const NamedObject& definition, std::span<const NodePtr> arguments,
                                  Day today) {
  Tokens tokens(definition.body, today);
  ParsedDefinition parsed;
  if (has_parameters(tokens)) {
    parsed = accept_parameters(tokens);
    tokens.take();
  }
  if (arguments.size() != parsed.parameters.size()) {
    throw Error(sqlstate::kUnknownFunction, "\"{}\" takes {} argument{}, not {}", definition.name,
                parsed.parameters.size(), parsed.parameters.size() == 1 ? "" : "s",
                arguments.size())
        .with_hint(parsed.parameters.empty() ? ""
                                             : fmt::format("Write {}({}).", definition.name,
                                                           fmt::join(parsed.parameters, ", ")));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i]) {
      leave_open(tokens, parsed.parameters[i]);
    } else if (const std::optional<Constant> constant = constant_in(*arguments[i])) {
      tokens.change_each(parsed.parameters[i],
                         [&](Token& token, size_t) { token.become(*constant); });
    }
    tokens.change_each(parsed.parameters[i], [&](Token&, size_t ahead) {
      if (!counts_period(tokens, ahead)) return;
      throw Error(sqlstate::kTypeMismatch, R"(argument "{}" of "{}" must be a plain whole number)",
                  parsed.parameters[i], definition.name);
    });
  }
  parsed.body = parse_body(tokens);
  tokens.expect_end();
  return parsed;
}

}  // namespace mimsy::language
