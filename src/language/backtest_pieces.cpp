// Finds where each formula and number of a backtest ends, and later parses it.
#include "mimsy/language/backtest_clauses.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/marks.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Token::Kind;

// As in 1,000,000.
bool is_comma_in_number(const Tokens& tokens, size_t ahead) {
  const Token& before = tokens.peek(ahead - 1);
  const Token& comma = tokens.peek(ahead);
  const Token& after = tokens.peek(ahead + 1);
  return comma.is(",") && before.kind == kNumber && after.kind == kNumber &&
         before.touches(comma) && comma.touches(after) &&
         std::min(after.text.find('.'), after.text.size()) == 3;
}

bool ends_clause(const Tokens& tokens, size_t ahead) {
  const Token& token = tokens.peek(ahead);
  return token.kind == kEnd || token.is(";") || tokens.comes("save as", ahead) ||
         (token.is(",") && (ahead == 0 || !is_comma_in_number(tokens, ahead)));
}

// Whether a clause starts there that often follows another with no comma.
bool starts_next_part(const Tokens& tokens, size_t ahead) {
  const size_t link = tokens.peek(ahead).is("and") ? 1 : 0;
  const Token& word = tokens.peek(ahead + link);
  const Token& next = tokens.peek(ahead + link + 1);
  return (word.is_any({"buy", "sell", "short", "cover"}) && next.is_any({"when", "after"})) ||
         (word.is_any({"short", "hold"}) && next.is_any({"the", "top", "bottom", "all"})) ||
         (word.is("rebalanced") && (next.is("daily") || bar_unit_of(next))) ||
         tokens.comes("weighted by", ahead);
}

Tokens with_values(const Piece& piece, const Binding& binding) {
  Tokens tokens = piece.tokens;
  for (const auto& [name, value] : binding) {
    tokens.change_each(name, [value = value](Token& token, size_t) {
      token.become({true, fmt::format("{}", value)});
    });
  }
  return tokens;
}

void expect_end_of_piece(const Tokens& tokens) {
  if (tokens.peek().kind != kEnd) throw tokens.expected("a comma, and the next clause");
}

}  // namespace

Piece take_piece(Tokens& tokens, Piece::Kind kind, size_t count, std::string_view what) {
  if (count == 0) throw tokens.expected(what);
  const size_t begin = tokens.peek().begin;
  const size_t end = tokens.peek(count - 1).end;
  return {kind, tokens.take_part(count), begin, end};
}

Piece take_formula(Tokens& tokens, Piece::Kind kind) {
  size_t count = 0;
  for (int depth = 0; tokens.peek(count).kind != kEnd; ++count) {
    const Token& token = tokens.peek(count);
    const bool ends_expression = kind == Piece::Kind::kExpression && token.is("when");
    if (depth <= 0 &&
        (ends_clause(tokens, count) || ends_expression || starts_next_part(tokens, count)))
      break;
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
  }
  return take_piece(tokens, kind, count,
                    kind == Piece::Kind::kCondition ? "a condition" : "a series or a number");
}

Piece take_number(Tokens& tokens) {
  tokens.accept("$");
  size_t count = tokens.peek().is("-") ? 1 : 0;
  if (tokens.peek(count).kind != kNumber && tokens.peek(count).kind != kWord)
    throw tokens.expected("a number");
  for (++count; is_comma_in_number(tokens, count);) count += 2;
  return take_piece(tokens, Piece::Kind::kNumber, count, "a number");
}

NodePtr parse_piece(const Piece& piece, const Binding& binding) {
  Tokens tokens = with_values(piece, binding);
  FormulaParser parser(tokens);
  NodePtr formula =
      piece.kind == Piece::Kind::kCondition ? parser.condition() : parser.expression();
  expect_end_of_piece(tokens);
  return formula;
}

double number_of(const Piece& piece, const Binding& binding, std::string_view what, double least) {
  Tokens tokens = with_values(piece, binding);
  double number = parse_number(tokens, "a number");
  while (tokens.accept(","))
    number = 1000 * number + std::copysign(parse_number(tokens, "a number"), number);
  mark(tokens, Sort::kNumber, 0);
  if (number >= least) return number;
  throw Error(sqlstate::kBadArgument, "{} must be at least {}, not {}", what, least, number)
      .at(piece.begin);
}

int count_of(const Piece& piece, const Binding& binding, std::string_view what) {
  const double number = number_of(piece, binding, what, 1);
  if (number == std::floor(number) && number <= kLongestPeriod) return static_cast<int>(number);
  throw Error(sqlstate::kBadArgument, "{} must be a whole number up to {}, not {}", what,
              kLongestPeriod, number)
      .at(piece.begin);
}

}  // namespace mimsy::language
