// The grammar of what is added once the question has been put, such as "just the dates".
#include "mimsy/english/grammar.h"

namespace mimsy::english {

// The last attribute, or with none, the last key of the order. It may be null.
Phrase* Grammar::last_shown() {
  if (!question_.attributes.empty()) return &question_.attributes.back().phrase;
  if (question_.order.empty() || !question_.order.back().phrase) return nullptr;
  return &*question_.order.back().phrase;
}

// "the RSI of IBM today, 9 periods", or "relative volume, using the 20 day average".
bool Grammar::accept_late_window() {
  Phrase* phrase = last_shown();
  const size_t link = words_.match("use/using");
  if (phrase == nullptr || phrase->reach != Reach::kWindow ||
      phrase->length != phrase->usual_length || !length_comes(link))
    return false;
  words_.skip(link);
  phrase->length = accept_length();
  words_.accept(phrase->is("relative") ? Pattern("average") : Pattern("window/lookback"));
  return true;
}

// What is added once the question has been put: "keep those above 3", "show the worst 4", "just the
// dates".
bool Grammar::accept_afterthought() {
  if (is_basket_ && words_.accept("buy and hold|rebalanced daily")) return true;
  if (words_.accept("other than itself") || accept_currency()) return true;
  if (!question_.attributes.empty() && question_.attributes.back().phrase.is("pcmove") &&
      words_.accept("excluding/without/ex dividend"))
    return true;
  if (accept_late_window()) return true;
  const size_t request =
      words_.match("and? show/give/list/keep/return me/us? only/just?|just/only|which");
  if (question_.attributes.empty()) return accept_kind_of_rows(request);
  Phrase& shown = question_.attributes.back().phrase;
  const bool may_narrow = request != 0 && question_.attributes.size() == 1;
  if (may_narrow && (accept_those_that(shown, request) || accept_best_of(shown, request)))
    return true;
  if (shown.fold.empty() && words_.accept("on average")) {
    Phrase daily = shown;
    daily.time.reset();
    const std::optional<Time> time = shown.time;
    shown = make_fold("average", daily, Reach::kNeedsPeriod);
    shown.time = time;
    return true;
  }
  return !shown.fold.empty() && !words_.comes("having") &&
         words_.accept("have/get/print/record/post/reach/hit/see|be");
}

// "just the dates" or "list the tickers". `request` counts the words before the noun.
bool Grammar::accept_kind_of_rows(size_t request) {
  const size_t noun = words_.match("stocks/tickers/symbols/names|dates/days|them", request);
  if (noun == 0 || (request == 0 && !words_.comes("dates"))) return false;
  if (words_.comes("dates/days", request)) {
    question_.asks = Question::Asks::kDays;
    question_.names_date = true;
  } else if (!words_.comes("them", request)) {
    question_.asks = Question::Asks::kStocks;
    question_.is_for_each = true;
  }
  words_.skip(request + noun);
  return true;
}

// "keep those above 3".
bool Grammar::accept_those_that(const Phrase& shown, size_t request) {
  if (!words_.comes("those/ones/stocks/names", request)) return false;
  words_.skip(request + 1);
  words_.accept("with/where/that");
  if (shown.fold == "count") words_.accept("count");
  question_.conditions.push_back(predicate_comes(words_.match("be")) ? condition(shown)
                                                                     : condition());
  return true;
}

// "show the worst 4".
bool Grammar::accept_best_of(const Phrase& shown, size_t request) {
  const Superlative* word = words_.find(superlatives(), request).first;
  if (word == nullptr || (!question_.is_for_each && question_.unit.empty())) return false;
  words_.skip(request + 1);
  question_.limit = accept_count().value_or(1);
  question_.order = {{shown, word->is_highest(shown.sense)}};
  words_.accept(
      "one|weekly/monthly/quarterly/yearly/annual? total/figure/value|week/month/quarter/year");
  return true;
}

}  // namespace mimsy::english
