// The grammar of groups of stocks, and of folds across them.
#include "mimsy/currency.h"
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"

namespace mimsy::english {

// After "in": a group, a portfolio or a list, as the exact language writes it.
std::string Grammar::group() {
  if (words_.accept("(")) {
    std::string list;
    do {
      const auto [owner, count] = names_.owner_at();
      if (count == 0) throw misunderstood("a symbol");
      words_.skip(count);
      (list += list.empty() ? "(" : ", ") += owner.name;
    } while (words_.accept(","));
    expect(")");
    return list + ")";
  }
  if (const auto [owner, count] = names_.owner_at();
      count != 0 && (owner.is_portfolio || words_.comes("s & p"))) {
    words_.skip(count);
    return (owner.is_portfolio ? "portfolio " : "") + owner.name;
  }
  if (words_.at_end() || words_.comes("select/show/graph/summarize") ||
      words_.peek().kind == Word::Kind::kSign)
    throw misunderstood("a group");
  const Word& first = words_.take();
  while (words_.peek().goes_on) words_.skip(1);
  std::string name =
      &first == &words_.last() ? first.text : text_between(first.begin, words_.last().end);
  while (words_.peek().is_word() && !is_known(words_.peek()) && !words_.comes("sector/industry") &&
         !names_.owner_comes() && !names_.series_at()) {
    (name += ' ') += words_.take().text;
  }
  words_.accept("sector/industry/group");
  return well_known_currency(name) ? language::mimsy_string(name) : core_word(name);
}

// "across stocks" or "of all stocks" makes a fold go across them, and not over time.
bool Grammar::accept_across(Phrase& phrase) {
  if (phrase.fold.empty() || phrase.length) return false;
  std::string stocks;
  if (words_.comes("across") && words_.peek(1).article == Word::Article::kIts) {
    words_.skip(1);
    stocks = "its " + core_word(words_.take().text);
  } else if (words_.accept("across/of/for/over/among all/every "
                           "stock/name/ticker/symbol/company|across/among/of "
                           "stocks/names/tickers/symbols|across/in market/universe")) {
    stocks = "stocks";
    if (!time_comes() && !accept_currency() && words_.accept("in")) stocks += " in " + group();
  } else {
    return false;
  }
  std::vector<Phrase> inputs{phrase.input()};
  if (words_.comes("where (") && words_.accept("where")) inputs.push_back(signed_operand());
  Phrase across = make_phrase(fmt::format("the {} of {{1}} across {{text}}{}", phrase.fold,
                                          inputs.size() == 2 ? " where ({2})" : ""),
                              inputs);
  across.text = stocks;
  across.sort = phrase.sort;
  across.name = phrase.name;
  across.time = phrase.time;
  across.is_across = true;
  across.fold_across = phrase.fold;
  phrase = std::move(across);
  return true;
}

}  // namespace mimsy::english
