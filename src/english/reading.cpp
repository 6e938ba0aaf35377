// Reads a statement: as it stands if it is in the exact language, and otherwise as English.
#include "mimsy/english/reading.h"

#include "mimsy/english/backtests.h"
#include "mimsy/english/grammar.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/translator.h"
#include "mimsy/language/tree.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using language::Catalog;
using language::Request;

// Whether the words were understood, and are a trader's for something that cannot be given.
bool is_about_meaning(const Error& error) {
  return error.is(sqlstate::kAmbiguous) || error.is(sqlstate::kUnknownProperty);
}

std::string_view first_word_of(std::string_view text) {
  while ((text = trim(text)).starts_with("--"))
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return take_while(text, is_letter);
}

// Of such a word, the exact language could only say that it is no symbol.
bool is_known_word(std::string_view text) {
  const std::string word = lower(first_word_of(text));
  return !is_in_list(word, "open high low close volume") &&
         is_known({Word::Kind::kWord, word, 0, 0, 0, word, stem_of(word)});
}

// The words before a watch's query or a definition's body, and the definition's arguments.
std::string accept_preamble(Words& words, const Request& request,
                            std::vector<std::string>& arguments) {
  if (!words.comes("watch/define")) return {};
  const size_t begin = words.position();
  words.skip(2);
  for (bool is_inside = false; !words.at_end() && !words.accept("as"); words.skip(1)) {
    if (is_inside && words.peek().is_word()) arguments.push_back(words.peek().lower);
    is_inside |= words.comes("(");
  }
  return language::with_parameters(request.text.substr(begin, words.before(0).end - begin),
                                   request.parameters) +
         " ";
}

// Whether the question speaks of dollars, in a market that has other currencies.
bool needs_dollars(const Words& words, const Catalog& catalog) {
  for (size_t i = 0; words.peek(i).kind != Word::Kind::kEnd; ++i) {
    const Word& word = words.peek(i);
    if (word.stem == "dollar" || (word.is_money && word.kind == Word::Kind::kNumber)) {
      return std::ranges::any_of(catalog.currencies(),
                                 [](const auto& entry) { return entry.second != "USD"; });
    }
  }
  return false;
}

std::string exact_text(const Request& request, const Catalog& catalog, Doubt& doubt) {
  Words words = words_of(request, catalog);
  if (std::optional<std::string> text = write_clauses(request, words, catalog, doubt)) return *text;
  const bool is_definition = words.comes("define");
  std::vector<std::string> arguments;
  std::string text = accept_preamble(words, request, arguments);
  const bool is_watch = !text.empty() && !is_definition;
  Grammar grammar(words, request, catalog, doubt);
  if (is_definition) {
    text += write_definition(grammar.definition(arguments), catalog, doubt);
  } else {
    const bool is_in_dollars = needs_dollars(words, catalog);
    Question question = grammar.question();
    if (is_in_dollars && question.currency.empty()) question.currency = "USD";
    text += write_question(std::move(question), catalog, doubt);
  }
  if (is_watch && words.accept("replacing")) text += " replacing";
  words.accept(";");
  if (!words.at_end())
    throw Error(sqlstate::kSyntax, "expected the end of the question").at(words.position());
  return text;
}

// Nothing if it has no reading, or more than one.
std::optional<std::string> try_reading(const Request& request, const Catalog& catalog,
                                       bool takes_second, bool may_be_in_doubt) {
  try {
    Doubt doubt(takes_second);
    std::string text = exact_text(request, catalog, doubt);
    return doubt.first() && !may_be_in_doubt ? std::nullopt : std::optional(std::move(text));
  } catch (const Error& error) {
    if (!is_mistake(error)) throw;
    return {};
  }
}

// Offers what the words before the mistake mean, if they are a question by themselves.
void offer_nearest(Error& error, const Request& request, const Catalog& catalog) {
  if (!is_mistake(error) || !error.position || !error.detail.empty()) return;
  const Request before{request.text.substr(0, *error.position), request.parameters};
  if (const std::optional<std::string> nearest = try_reading(before, catalog, false, false))
    error.detail = "The words before it read as: " + *nearest;
}

std::string from_english(const Request& request, const Catalog& catalog) {
  Doubt doubt(false);
  std::string text;
  try {
    text = exact_text(request, catalog, doubt);
  } catch (Error& error) {
    offer_nearest(error, request, catalog);
    throw;
  }
  if (!doubt.first()) return text;
  const std::optional<std::string> other = try_reading(request, catalog, true, true);
  throw Error(sqlstate::kAmbiguous, "this can be read in two ways: {}", doubt.first()->second)
      .with_hint(fmt::format("Write\n  {}{}{}", text, other ? "\nor\n  " : "", other.value_or("")))
      .at(doubt.first()->first);
}

}  // namespace

Reading::Reading(const Request& request, const Catalog& catalog) : typed_(request) {
  about([&] {
    const std::optional<Error> as_exact = read_as_exact(catalog);
    if (statement_ && !unknown_name_) return;
    // English would take the words of a gap that the builder has left as part of the question.
    if (const std::optional<Error> gap = language::unfilled_gap(typed_)) throw Error(*gap);
    try {
      text_ = from_english(request, catalog);
    } catch (const Error& error) {
      if (!is_mistake(error) || is_about_meaning(error)) throw;
      if (!is_likely_exact(error, as_exact)) throw;
      if (as_exact) throw Error(*as_exact);
      return;
    }
    // The values of parameters have been written in, but those of a sweep's still count.
    exact_ = {text_, request.parameters, request.datasets};
    statement_ = language::parse(*exact_, catalog.today());
  });
}

// For a text that has failed in both languages. The one that got further is more likely the one
// that was meant, unless the exact parser has found some particular fault.
bool Reading::is_likely_exact(const Error& in_english, const std::optional<Error>& as_exact) const {
  const size_t reached = in_english.position.value_or(typed_.text.size());
  if (unknown_name_) {
    if (in_english.is(sqlstate::kSyntax) && in_english.hint.empty()) return true;
    if (position_in(language::keywords(), lower(first_word_of(typed_.text.substr(reached)))) &&
        in_english.is(sqlstate::kUnknownObject))
      return true;
    const bool explains_word = is_known_word(typed_.text.substr(*unknown_name_)) &&
                               (reached < *unknown_name_ || !in_english.hint.empty());
    return reached <= *unknown_name_ && !explains_word;
  }
  if (!as_exact) return false;
  if (as_exact->is(sqlstate::kUnsupported)) return true;
  const size_t position = as_exact->position.value_or(reached);
  const bool is_particular = !std::string_view(as_exact->what()).starts_with("expected");
  if (in_english.is(sqlstate::kUnknownObject) && !(is_particular && position >= reached))
    return false;
  // An apostrophe is English, and starts no string.
  if (position != 0 && typed_.text.substr(position).starts_with('\'') &&
      is_letter(typed_.text[position - 1]))
    return false;
  return position >= reached || is_particular;
}

std::optional<Error> Reading::read_as_exact(const Catalog& catalog) {
  const std::string first = lower(first_word_of(typed_.text));
  const bool is_command =
      trim(typed_.text).empty() || is_in_list(first, "create store save drop") ||
      ((first == "withdraw" || position_in(kActions, first)) &&
       language::starts_ledger_command(
           {typed_.text, catalog.today(), typed_.parameters, language::Dialect::kEnglish}));
  if (!is_command &&
      !is_in_list(
          first,
          "select show graph summarize summarise for watch define backtest analyze correlate"))
    return {};
  try {
    statement_ = language::parse(typed_, catalog.today());
  } catch (const Error& error) {
    if (is_command || !is_mistake(error)) throw;
    return error;
  }
  unknown_name_ = language::first_unknown_name(*statement_, catalog);
  return {};
}

bool looks_like_command(const Request& request) {
  const std::string text = lower(request.text);
  const std::vector<std::string_view> words = split(text, " \t\r\n");
  const auto is_save = [](std::string_view word, std::string_view next) {
    return word == "save" && next == "as";
  };
  return is_in_list(first_word_of(text), "define watch") ||
         std::ranges::adjacent_find(words, is_save) != words.end();
}

std::string text_of(const Reading& reading, std::span<const std::string> remarks) {
  const Request& request = reading.request();
  const std::string whole = language::with_parameters(request.text, request.parameters);
  language::Tokens tokens(whole, kFirstDay);
  while (tokens.peek().kind != language::Token::Kind::kEnd && !tokens.peek().is(";")) tokens.take();
  std::string text = tokens.text_since(0);
  for (std::string remark : sorted_unique(std::vector(remarks.begin(), remarks.end()))) {
    std::ranges::replace_if(remark, is_space, ' ');
    text += "\n-- " + remark;
  }
  return text;
}

}  // namespace mimsy::english
