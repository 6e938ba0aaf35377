// Tells which words of a question name something in the database.
#include "mimsy/english/names.h"

#include "mimsy/interrupt.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using language::ObjectKind;

constexpr size_t kLongestCompany = 6;  // in words

// "The Coca-Cola Company" as coca, cola.
std::vector<std::string> words_of_name(std::string_view name) {
  std::string plain = lower(name);
  std::erase(plain, '\'');
  std::vector<std::string> words;
  for (const std::string_view word : split(plain, " .,-&()")) {
    if (!is_in_list(word,
                    "the and inc incorporated corp corporation co company plc ltd limited com"))
      words.emplace_back(word);
  }
  return words;
}

bool is_capitalized(const Word& word) {
  return word.text != word.lower && has_lower_case(word.text);
}

// "McDonald" is McDonald's, and "Pepsi" is PepsiCo.
bool is_short_for(const std::string& said, const std::string& word) {
  return said == word || said + "s" == word || said + "co" == word;
}

}  // namespace

Owner owner_for(const std::string& symbol, const language::Catalog& catalog) {
  const bool is_hidden = catalog.find_property(symbol) || find_definition(catalog, symbol);
  return {is_hidden ? language::mimsy_string(symbol) : core_word(symbol)};
}

bool is_keyword(std::string_view word) {
  static const std::vector<std::string_view> kKeywords = language::keywords();
  return std::ranges::binary_search(kKeywords, word);
}

std::string core_word(const std::string& name) {
  const bool is_plain =
      !name.empty() && is_letter(name.front()) && std::ranges::all_of(name, [](char c) {
        return is_letter(c) || is_digit(c) || c == '_' || c == '.';
      });
  return is_plain && !is_keyword(lower(name)) ? name : language::mimsy_string(name);
}

Words words_of(const language::Request& request, const language::Catalog& catalog) {
  return {request, [&](std::string_view word) {
            using enum language::ObjectKind;
            return language::is_built_in(word) || catalog.find_symbol(word) ||
                   catalog.find_property(word) || language::indicator_named(word) ||
                   std::ranges::any_of(
                       std::array{kDefinition, kPortfolio, kAggregate},
                       [&](auto kind) { return catalog.find_object(kind, word).has_value(); });
          }};
}

Owner market_in(const language::Catalog& catalog) {
  const std::string name = catalog.market_name();
  return owner_for(catalog.find_symbol(name).value_or(name), catalog);
}

std::pair<Owner, size_t> Names::owner_at(size_t ahead) {
  const size_t place = words_.index() + ahead;
  if (const auto known = owners_.find(place); known != owners_.end()) return known->second;
  return owners_[place] = find_owner(ahead);
}

// Whether one of the language's own words is written so that it must be a symbol, as in "close of
// LOW" or "KEY's volume", and unlike "the 200 day MA".
bool Names::stands_out(size_t ahead) const {
  const Word& word = words_.peek(ahead);
  if (word.is_money) return true;
  const Word& before = words_.before(ahead);
  const bool is_owner = is_in_list(before.stem, "of for do be") && !words_.comes("of|(", ahead + 1);
  if (words_.comes(measures(), ahead)) {
    const bool is_input_of_fold =
        before.stem == "of" && is_in_list(words_.before(ahead, 2).stem,
                                          "average avg mean max min sum median ema sma stdev");
    return !has_lower_case(word.text) && word.article == Word::Article::kNone &&
           (word.is_possessive || (is_owner && !is_input_of_fold));
  }
  return !has_lower_case(word.text) && words_.has_small_letters() &&
         !words_.comes(
             "select/from/where/and/or/not/by/as/between/limit/order/group/having/asc/desc/in/i/"
             "ytd/mtd/qtd/max/min/avg/sum/count",
             ahead);
}

std::pair<Owner, size_t> Names::find_owner(size_t ahead) const {
  const Word& word = words_.peek(ahead);
  if (is_argument(word)) return {{word.lower}, 1};
  if (const size_t count = words_.match("s & p 500? index?|market|index|benchmark", ahead);
      count != 0 && !words_.comes("market cap/value/day/capitalization", ahead)) {
    return {market(), count};
  }
  if (words_.comes("ticker/symbol", ahead) && !word.is_plural() &&
      !words_.comes("ticker/symbol", ahead + 1) &&
      is_in_list(words_.before(ahead).lower, "for of")) {
    if (const auto [owner, count] = find_owner(ahead + 1); count != 0) return {owner, count + 1};
  }
  const size_t prefix = words_.match("^|portfolio", ahead);
  const Word& name = words_.peek(ahead + prefix);
  if (name.kind != Word::Kind::kWord && (name.kind != Word::Kind::kString || name.is_atom))
    return {};
  if (name.kind == Word::Kind::kString || !is_known(name) || prefix != 0 || stands_out(ahead)) {
    const Word& next = words_.peek(ahead + 1);
    if (prefix == 0 && next.is_hyphenated) {
      if (const auto symbol = catalog_.find_symbol(name.text + "-" + next.text))
        return {owner_for(*symbol, catalog_), 2};
    }
    if (word.lower != "portfolio") {
      if (const auto symbol = catalog_.find_symbol((prefix != 0 ? "^" : "") + name.text))
        return {owner_for(*symbol, catalog_), prefix + 1};
    }
    if (const auto portfolio = catalog_.find_object(ObjectKind::kPortfolio, name.text))
      return {{core_word(portfolio->name), true}, prefix + 1};
  }
  if (word.lower == "spx" || word.lower == "sp")
    return {market(), 1 + words_.match("500", ahead + 1)};
  // A company's name may start with a common word, as General Electric does.
  const Word& second = words_.peek(ahead + 1);
  const bool may_be_company =
      !is_known(word) || (!is_known(second) && is_capitalized(word) && is_capitalized(second));
  return prefix == 0 && may_be_company ? find_company(ahead) : std::pair<Owner, size_t>();
}

// The words must begin the name, or be its last, as Disney is of Walt Disney.
std::pair<Owner, size_t> Names::find_company(size_t ahead) const {
  if (!companies_) {
    companies_.emplace();
    if (const auto column = language::find_label(catalog_.labels(), "name")) {
      for (const auto& [symbol, name] : catalog_.labels_in(*column))
        companies_->emplace_back(symbol, words_of_name(name));
    }
  }
  std::vector<std::string> said;
  std::vector<size_t> ends;  // how many of the question's words each takes to reach
  for (size_t count = 0; count < kLongestCompany; ++count) {
    const Word& word = words_.peek(ahead + count);
    if (word.kind == Word::Kind::kEnd || (word.kind == Word::Kind::kSign && word.text != "&"))
      break;
    for (std::string& part : words_of_name(word.text)) said.push_back(std::move(part));
    ends.resize(said.size(), count + 1);
  }
  std::pair<size_t, bool> best{0, false};  // how many words match, and whether from the start
  std::vector<std::string> symbols;
  for (const auto& [symbol, name] : *companies_) {
    check_interrupt();
    const auto matched =
        static_cast<size_t>(std::ranges::mismatch(said, name, is_short_for).in1 - said.begin());
    const bool is_last =
        !said.empty() && name.size() == 2 && is_short_for(said.front(), name.back());
    const std::pair match{std::max<size_t>(matched, is_last ? 1 : 0), matched != 0};
    if (match > best) symbols.clear();
    best = std::max(best, match);
    if (match == best && match.first != 0) symbols.push_back(symbol);
  }
  if (symbols.empty() || (best.first == 1 && is_known(words_.peek(ahead)))) return {};
  if (symbols.size() > 1) {
    throw Error(sqlstate::kAmbiguous, R"("{}" could be {} or {})",
                abbreviate(words_.peek(ahead).text), symbols[0], symbols[1])
        .with_hint("Write its symbol.")
        .at(words_.peek(ahead).begin);
  }
  const size_t count = ends[best.first - 1];
  return {owner_for(symbols.front(), catalog_),
          count + words_.match("inc/corp/corporation/co/plc/ltd", ahead + count)};
}

std::optional<std::string> Names::series_at(size_t ahead) {
  const Word& word = words_.peek(ahead);
  const auto [entry, is_new] = series_.try_emplace(words_.index() + ahead);
  if (!is_new) return entry->second;
  if (is_argument(word)) return entry->second = word.lower;
  if (const std::optional<std::string> function =
          word.is_word() ? find_portfolio_function(word.text) : std::nullopt;
      function && *function != "drawdown" && words_.comes("of", ahead + 1) &&
      owner_at(ahead + 2).first.is_portfolio)
    return entry->second = function;
  const bool is_of_the_trade = words_.match(measures(), ahead) == 1 ||
                               words_.match(events(), ahead) == 1 ||
                               words_.match(refusals(), ahead) == 1;
  const bool is_free = word.kind == Word::Kind::kString
                           ? !word.is_atom && !catalog_.find_symbol(word.text)
                           : word.is_word() && (is_of_the_trade || !is_known(word));
  if (!is_free || is_in_list(word.lower, "open high low close volume beta macd drawdown"))
    return {};
  if (const auto property = catalog_.find_property(word.text))
    return entry->second = core_word(*property);
  auto definition = catalog_.find_object(ObjectKind::kDefinition, word.text);
  if (!definition && words_.match(measures(), ahead) == 0 && words_.match(events(), ahead) == 0)
    definition = language::indicator_named(word.text);
  return entry->second = definition ? std::optional(core_word(definition->name)) : std::nullopt;
}

bool Names::is_aggregate_at(size_t ahead) const {
  const Word& word = words_.peek(ahead);
  return word.is_word() && words_.comes("of", ahead + 1) && !is_known(word) &&
         catalog_.find_object(ObjectKind::kAggregate, word.text);
}

}  // namespace mimsy::english
