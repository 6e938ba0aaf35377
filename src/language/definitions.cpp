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

// After "in bands": "(small below 2e9, mid below 1e10, large)". A value that ties with a limit is
// above it.
NodePtr parse_bands(Tokens& tokens, const NodePtr& series) {
  constexpr size_t kMostBands = 20;
  std::vector<std::string> names;
  std::vector<NodePtr> limits;
  tokens.expect("(");
  while (true) {
    const Name name = parse_name(tokens, "a name for a band");
    if (names.size() == kMostBands) {
      throw Error(sqlstate::kLimit, "there cannot be more than {} bands", kMostBands)
          .at(name.position);
    }
    if (std::ranges::any_of(names, std::bind_front(same_word, name.text))) {
      throw Error(sqlstate::kDuplicateObject, R"(two bands are named "{}")", abbreviate(name.text))
          .at(name.position);
    }
    names.push_back(name.text);
    if (!limits.empty() && tokens.accept(")")) break;
    tokens.expect("below");
    limits.push_back(FormulaParser(tokens).expression());
    const auto* limit = std::get_if<Number>(&limits.back()->form);
    const auto* before =
        limits.size() > 1 ? std::get_if<Number>(&limits.rbegin()[1]->form) : nullptr;
    if (limit != nullptr && before != nullptr && limit->value <= before->value) {
      throw Error(sqlstate::kBadArgument, "each band's limit must be above the one before")
          .at(limits.back()->position);
    }
    if (!tokens.accept(","))
      throw tokens.expected("a comma and the next band, of which the last has no limit");
  }
  const auto make = [&](Node::Form form) { return make_node(series->position, std::move(form)); };
  NodePtr number = make(Number{static_cast<double>(names.size())});
  for (size_t i = limits.size(); i != 0; --i) {
    number = make(Choice{make(Compare{Comparison::kLess, series, limits[i - 1], {}}),
                         make(Number{static_cast<double>(i)}), number});
  }
  return make(Bands{number, std::move(names)});
}

NodePtr parse_body(Tokens& tokens) {
  NodePtr body = FormulaParser(tokens).formula();
  if (tokens.accept("in bands")) return parse_bands(tokens, as_expression(body));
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
