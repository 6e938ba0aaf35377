// Writes the English pieces of a backtest or an analysis in the exact language.
#include "mimsy/english/backtests.h"

#include "mimsy/english/backtest_wording.h"
#include "mimsy/english/grammar.h"
#include "mimsy/language/backtest_parser.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/phrases.h"
#include "mimsy/text.h"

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

// The attributes after "analyze" or "correlate". Their condition is left to the exact language.
language::BacktestOutline outline_table(language::Tokens& tokens) {
  using enum language::Token::Kind;
  while (tokens.peek().kind != kEnd && !tokens.take().is_any({"analyze", "analyse", "correlate"})) {
  }
  language::BacktestOutline outline;
  do {
    size_t count = 0;
    for (int depth = 0; tokens.peek(count).kind != kEnd; ++count) {
      const language::Token& token = tokens.peek(count);
      const bool is_end = token.is_any({",", ";", "when", "by", "as", "save"}) ||
                          tokens.comes("at the close", count) ||
                          (token.is("over") && tokens.peek(count + 1).kind == kNumber);
      if (depth == 0 && is_end) break;
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    outline.pieces.push_back(take_piece(tokens, Piece::Kind::kExpression, count, "a series"));
    if (tokens.accept("as")) tokens.take();
  } while (tokens.accept(","));
  return outline;
}

// For a statement that is in the exact language, but for its formulas.
std::string write_formulas(const language::Request& request, const language::Catalog& catalog,
                           Doubt& doubt) {
  language::Tokens tokens(request.text, catalog.today(), request.parameters,
                          language::Dialect::kEnglish);
  const auto [pieces, binding] =
      tokens.accept("backtest") ? language::outline_backtest(tokens) : outline_table(tokens);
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

std::optional<std::string> write_clauses(const language::Request& request, const Words& words,
                                         const language::Catalog& catalog, Doubt& doubt) {
  constexpr size_t kLongestSubject = 200;  // in words
  for (size_t ahead = 3; words.comes("for each") && ahead < kLongestSubject &&
                         !words.comes("select/show/graph/summarize", ahead);
       ++ahead) {
    if (is_in_list(words.peek(ahead).lower, "analyze analyse correlate"))
      return write_formulas(request, catalog, doubt);
  }
  if (words.peek().lower != "backtest") return {};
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
