// Writes the English pieces of a backtest in the exact language.
#include "mimsy/english/backtests.h"

#include "mimsy/english/backtest_wording.h"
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
  std::vector<std::string> parameters;
  for (const auto& [name, value] : binding) parameters.push_back(name);
  return write_daily(grammar.daily_formula(parameters, kind == Piece::Kind::kCondition), catalog,
                     doubt);
}

// For a backtest whose clauses are in the exact language.
std::string write_formulas(const language::Request& request, const language::Catalog& catalog,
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
    if (!was_in_doubt && doubt.first()) doubt.move_to(piece.begin + doubt.first()->first);
  }
  text += request.text.substr(done);
  return language::with_parameters(text, request.parameters);
}

}  // namespace

std::string write_backtest(const language::Request& request, const language::Catalog& catalog,
                           Doubt& doubt) {
  const std::string reworded = reword_backtest(request, catalog);
  // A place in the new text is found in the typed one by the words that start there.
  const auto typed_place = [&](size_t position) {
    const std::string_view rest =
        std::string_view(reworded).substr(std::min(position, reworded.size()));
    for (size_t length = std::min<size_t>(rest.size(), 40); length != 0; --length) {
      if (const size_t found = request.text.find(rest.substr(0, length));
          found != std::string_view::npos)
        return found;
    }
    return request.text.size();
  };
  try {
    std::string text = write_formulas({reworded, request.parameters}, catalog, doubt);
    if (doubt.first()) doubt.move_to(typed_place(doubt.first()->first));
    return text;
  } catch (Error& error) {
    if (error.position) error.position = typed_place(*error.position);
    throw;
  }
}

}  // namespace mimsy::english
