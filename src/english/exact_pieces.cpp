// Keeps those attributes and conditions of a statement that are wholly in the exact language, so
// that English in one part does not change what another means.
#include "mimsy/english/grammar.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/known_names.h"
#include "mimsy/language/parser.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using language::Node;

constexpr Pattern kEndsAnyPiece =
    ";/,/)/when/where/replacing|order/sorted by|limit/top/bottom|save as|at most once";

// Whether a question's period could turn some part of it into a figure, as it does a bare max.
bool may_take_period(const Node& node) {
  if (const auto* aggregate = std::get_if<language::Aggregate>(&node.form)) {
    if (aggregate->period) return false;
    if (!language::is_rank(aggregate->name.text)) return true;
  }
  if (const auto* of = std::get_if<language::PropertyOf>(&node.form))
    return language::is_built_in(of->property.text);
  if (const auto* change = std::get_if<language::Change>(&node.form); change && !change->period)
    return true;
  bool found = false;
  for_each_child(node.form, [&](const auto& child) { found = found || may_take_period(*child); });
  return found;
}

// English reads a plain property in the same way, and knows more about it, such as that a month's
// volume is a sum.
bool is_plain_property(const Node& node, const language::Catalog& catalog) {
  if (const auto* named = std::get_if<language::NamedCondition>(&node.form))
    return is_plain_property(*named->name, catalog);
  const auto* bare = std::get_if<language::BareName>(&node.form);
  const auto* of = std::get_if<language::PropertyOf>(&node.form);
  if (bare == nullptr && of == nullptr) return node.is<language::Number>();
  return !catalog.find_object(language::ObjectKind::kDefinition,
                              bare != nullptr ? bare->name.text : of->property.text);
}

bool may_be_exact(const Word& word, const language::Catalog& catalog) {
  return is_keyword(word.lower) || language::is_built_in(word.lower) ||
         language::find_function(word.lower) != nullptr ||
         is_in_list(word.lower, "value position ret drawdown") ||
         catalog.find_property(word.text) ||
         catalog.find_object(language::ObjectKind::kDefinition, word.text);
}

// The names that may be symbols. Those that can be nothing else count as quoted.
void add_symbols(const Node& node, std::vector<language::Name>& names) {
  if (const auto* bare = std::get_if<language::BareName>(&node.form)) names.push_back(bare->name);
  if (const auto* of = std::get_if<language::PropertyOf>(&node.form))
    names.push_back({of->symbol.text, 0, true});
  for_each_child(node.form, [&](const auto& child) { add_symbols(*child, names); });
}

// Null unless the text is one attribute or condition, all of whose names are known.
language::NodePtr parse_piece(const std::string& text, bool is_condition, bool has_stock,
                              const language::Catalog& catalog) {
  const std::string query = fmt::format("{}select {}{}", has_stock ? "for each stock " : "",
                                        is_condition ? "1 when " : "", text);
  try {
    const language::Statement statement = language::parse({query}, catalog.today());
    if (language::first_unknown_name(statement, catalog)) return nullptr;
    const auto& parsed = std::get<language::Query>(statement);
    return is_condition ? parsed.condition : parsed.attributes.front().expression;
  } catch (const Error& error) {
    if (!is_mistake(error)) throw;
    return nullptr;
  }
}

}  // namespace

// How many words come before the end of the attribute or condition that starts here. 0 if one of
// them is only English, which spares the exact parser a failure.
size_t Grammar::match_piece(bool is_condition) {
  int depth = 0;
  for (size_t count = 0;; ++count) {
    const Word& word = words_.peek(count);
    const bool ends =
        words_.comes(kEndsAnyPiece, count) ||
        (is_condition ? words_.comes("and/or", count) && !words_.comes("or until", count)
                      : words_.comes("as/repeated/by", count) || time_comes(count));
    if (word.kind == Word::Kind::kEnd || (depth == 0 && ends)) return count;
    if (word.is_possessive || (word.is_word() && is_known(word) && !may_be_exact(word, catalog_)))
      return 0;
    if (words_.comes("(/if", count)) ++depth;
    if (words_.comes(")/then", count)) --depth;
  }
}

std::optional<Phrase> Grammar::accept_exact_piece(bool is_condition) {
  // A statement with no attributes shows what it tests, so it must know the parts of its
  // conditions.
  if (question_.verb.empty() || (is_condition && question_.attributes.empty())) return {};
  const size_t count = match_piece(is_condition);
  // Of the single words, only that one has another scale in English.
  const bool is_one_word = count == 1 && !words_.comes("drawdown");
  // In "close > 10 and below 20", the second clause needs the subject of the first.
  if (count == 0 || is_one_word ||
      (is_condition && words_.comes("and/or", count) &&
       (predicate_comes(count + 1) || words_.comes("be/it/have/do", count + 1)) &&
       !measure_comes(count + 1))) {
    return {};
  }
  Phrase piece{"{text}"};
  piece.is_condition = is_condition;
  piece.is_exact = true;
  piece.position = words_.position();
  piece.text = text_between(words_.peek().lead, words_.peek(count - 1).end);
  const language::NodePtr tree =
      parse_piece(piece.text, is_condition, question_.is_for_each, catalog_);
  if (!tree || is_plain_property(*tree, catalog_) || may_take_period(*tree)) return {};
  words_.skip(count);
  subject_.reset();
  std::vector<language::Name> names;
  add_symbols(*tree, names);
  for (const language::Name& name : names) {
    const std::optional<std::string> symbol = catalog_.find_symbol(name.text);
    if (symbol && (name.quoted || !catalog_.find_property(name.text)))
      note_owner(owner_for(*symbol, catalog_));
  }
  return piece;
}

}  // namespace mimsy::english
