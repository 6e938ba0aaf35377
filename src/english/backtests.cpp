// Writes the English pieces of a backtest in the exact language.
#include "mimsy/english/backtests.h"

#include "mimsy/english/grammar.h"
#include "mimsy/language/backtest_parser.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/phrases.h"

namespace mimsy::english {
namespace {

using language::Piece;

bool is_exact_piece(const Piece& piece, const language::Binding& binding,
                    const language::Catalog& catalog) {
  if (piece.kind == Piece::Kind::kNumber) return true;
  try {
    if (piece.kind == Piece::Kind::kSymbol) {
      language::Tokens tokens = piece.tokens;
      return catalog.find_symbol(language::parse_name(tokens, "").text) &&
             tokens.peek().kind == language::Token::Kind::kEnd;
    }
    language::Query query;
    query.for_each = true;
    query.condition = parse_piece(piece, binding);
    return !language::first_unknown_name(query, catalog);
  } catch (const Error& error) {
    if (!is_mistake(error)) throw;
    return false;
  }
}

std::string write_piece(const language::Request& piece, Piece::Kind kind,
                        const language::Binding& binding, const language::Catalog& catalog,
                        Doubt& doubt) {
  Words words = words_of(piece, catalog);
  Grammar grammar(words, piece, catalog, doubt);
  if (kind == Piece::Kind::kSymbol) return grammar.lone_symbol();
  std::vector<std::string> parameters;
  for (const auto& [name, value] : binding) parameters.push_back(name);
  return write_daily(grammar.daily_formula(parameters, kind == Piece::Kind::kCondition), catalog,
                     doubt);
}

}  // namespace

std::string write_backtest(const language::Request& request, const language::Catalog& catalog,
                           Doubt& doubt) {
  language::Tokens tokens(request.text, catalog.today(), request.parameters,
                          language::Dialect::kEnglish);
  tokens.expect("backtest");
  const auto [pieces, binding] = language::outline_backtest(tokens);
  std::string text;
  size_t done = 0;
  for (const Piece& piece : pieces) {
    if (is_exact_piece(piece, binding, catalog)) continue;
    text += request.text.substr(done, piece.begin - done);
    done = piece.end;
    const language::Request words{request.text.substr(piece.begin, piece.end - piece.begin),
                                  request.parameters};
    const bool was_in_doubt = doubt.first().has_value();
    try {
      text += write_piece(words, piece.kind, binding, catalog, doubt);
    } catch (Error& error) {
      error.position = piece.begin + error.position.value_or(0);
      throw;
    }
    if (!was_in_doubt) doubt.move_by(piece.begin);
  }
  text += request.text.substr(done);
  return language::with_parameters(text, request.parameters);
}

}  // namespace mimsy::english
