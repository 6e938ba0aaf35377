// The grammar of statements.
#include "mimsy/language/parser.h"

#include "mimsy/language/atoms.h"
#include "mimsy/language/date_conditions.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

// A name that is being given. As in SQL, only quotes keep its case.
Name parse_new_name(Tokens& tokens) {
  if (tokens.peek().is("when") || tokens.peek().text.empty()) throw tokens.expected("a name");
  Name name = parse_name(tokens, "a name");
  if (!name.quoted) name.text = lower(name.text);
  return name;
}

Name parse_object_name(Tokens& tokens) {
  Name name = parse_new_name(tokens);
  if (name.text.size() > kLongestName) {
    throw Error(sqlstate::kLimit, "a name cannot be longer than {} bytes", kLongestName)
        .at(name.position);
  }
  return name;
}

// Takes `word` only if a name follows it, since it may itself be the name.
bool accept_qualifier(Tokens& tokens, std::string_view word) {
  const Token& next = tokens.peek(1);
  return next.kind != kEnd && next.kind != kSign && !next.is_any({"as", "replacing"}) &&
         tokens.accept(word);
}

Attribute parse_attribute(Tokens& tokens) {
  const size_t first = tokens.index();
  Attribute attribute;
  attribute.expression = parse_expression(tokens);
  attribute.text = tokens.text_since(first);
  attribute.repeat = accept_repeat(tokens);
  if (tokens.accept("as")) attribute.name = parse_new_name(tokens);
  if (!attribute.repeat) attribute.repeat = accept_repeat(tokens);
  return attribute;
}

void parse_attributes(Tokens& tokens, Query& query) {
  const size_t position = tokens.peek().begin;
  do {
    if (NodePtr atom = accept_atom(tokens)) {
      query.atoms.push_back(std::move(atom));
    } else {
      query.attributes.push_back(parse_attribute(tokens));
    }
  } while (tokens.accept(","));
  if (query.attributes.empty()) {
    throw Error(sqlstate::kSyntax, "query has nothing to show")
        .with_hint("An atom shows nothing itself. Select the names that it gives.")
        .at(position);
  }
  const size_t most = query.repeats() ? kMostAttributesInRepeat : kMostAttributes;
  if (query.attributes.size() > most) {
    throw Error(sqlstate::kLimit, "query{} has more than {} attributes",
                query.repeats() ? " with a repeat" : "", most)
        .at(query.attributes[most].expression->position);
  }
}

std::optional<Save> accept_save(Tokens& tokens) {
  const size_t position = tokens.peek().begin;
  if (!tokens.accept("save")) return {};
  tokens.expect("as");
  const bool view = accept_qualifier(tokens, "view");
  Name name = parse_object_name(tokens);
  return Save{std::move(name), view, tokens.accept("replacing"), position};
}

Query parse_query(Tokens& tokens) {
  Query query;
  if (tokens.accept("for")) {
    tokens.expect("each");
    tokens.expect("stock");
    query.for_each = true;
  }
  if (!tokens.peek().is_any({"select", "show", "graph"})) {
    throw tokens.expected(
        query.for_each ? R"("select")"
                       : R"("select", "for each stock", "create", "define", "store" or "drop")");
  }
  const bool graph = tokens.take().is("graph");
  parse_attributes(tokens, query);
  if (tokens.accept("when")) query.condition = parse_condition(tokens);

  // After "graph" the name is that of a picture, which is no business of the server's.
  if (graph && !tokens.peek(2).is("view") && tokens.accept("save as")) {
    parse_name(tokens, "a file name");
    tokens.accept("replacing");
  } else {
    query.save = accept_save(tokens);
  }
  tokens.expect_end(query.save        ? ""
                    : query.condition ? R"("and", "or", "save as")"
                                      : R"(",", "when", "save as")");
  return query;
}

CreatePortfolio::Holding parse_holding(Tokens& tokens) {
  CreatePortfolio::Holding holding{parse_name(tokens, "a symbol"),
                                   parse_number(tokens, "a number of shares"),
                                   parse_number(tokens, "the price paid"),
                                   {}};
  // ON is also a ticker, which two numbers would follow.
  const bool ticker =
      tokens.peek(1).is("-") || (tokens.peek(1).kind == kNumber && tokens.peek(2).kind == kNumber);
  if (!ticker && tokens.accept("on")) holding.bought = parse_date(tokens).first;
  return holding;
}

CreatePortfolio parse_create(Tokens& tokens) {
  if (tokens.peek(2).kind != kNumber) accept_qualifier(tokens, "portfolio");
  CreatePortfolio create{parse_object_name(tokens), {}, false};
  const std::string_view close = tokens.accept("(") ? ")" : tokens.accept("[") ? "]" : "";
  const auto at_end = [&] {
    const Token& next = tokens.peek();
    return next.kind == kEnd || next.is_any({")", "]", ";"}) ||
           (next.is("replacing") && tokens.peek(1).kind != kNumber);
  };
  do {
    create.holdings.push_back(parse_holding(tokens));
  } while (tokens.accept(",") || !at_end());
  if (!close.empty()) tokens.expect(close);
  create.replacing = tokens.accept("replacing");
  tokens.expect_end();
  return create;
}

Define parse_define(Tokens& tokens) {
  const bool portfolio = accept_qualifier(tokens, "portfolio");
  Name name = parse_object_name(tokens);
  tokens.expect("as");
  const size_t begin = tokens.peek().begin;
  Define define{std::move(name), portfolio, parse_formula(tokens), begin, tokens.peek().begin};
  tokens.expect_end();
  return define;
}

StoreOrDrop parse_store_or_drop(Tokens& tokens) {
  const bool drop = tokens.take().is("drop");
  const bool portfolio = accept_qualifier(tokens, "portfolio");
  StoreOrDrop statement{parse_object_name(tokens), portfolio, drop};
  tokens.expect_end();
  return statement;
}

}  // namespace

Statement parse(std::string_view text, Day today) {
  Tokens tokens(text, today);
  if (tokens.accept("create")) return parse_create(tokens);
  if (tokens.accept("define")) return parse_define(tokens);
  if (tokens.peek().is_any({"store", "save", "drop"})) return parse_store_or_drop(tokens);
  return parse_query(tokens);
}

}  // namespace mimsy::language
