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
  while (tokens.peek(ahead).kind == kWord || tokens.peek(ahead).is(",")) ++ahead;
  return tokens.peek().is("(") && tokens.comes(") as", ahead);
}

std::vector<std::string> accept_parameters(Tokens& tokens) {
  std::vector<std::string> names;
  if (!tokens.accept("(")) return names;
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
  } while (tokens.accept(","));
  tokens.expect(")");
  return names;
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
  std::vector<std::string> parameters = accept_parameters(tokens);
  tokens.expect("as");
  for (const std::string& name : parameters) leave_open(tokens, name);
  return {std::move(parameters), FormulaParser(tokens).formula()};
}

ParsedDefinition parse_definition(const NamedObject& definition, std::span<const NodePtr> arguments,
                                  Day today) {
  Tokens tokens(definition.body, today);
  ParsedDefinition parsed;
  if (has_parameters(tokens)) {
    parsed.parameters = accept_parameters(tokens);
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
  parsed.body = FormulaParser(tokens).formula();
  tokens.expect_end();
  return parsed;
}

}  // namespace mimsy::language
