// The grammar of "order by", "limit" and "top".
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

constexpr Pattern kDown =
    "desc/descending|,? highest/largest/biggest/best/most first|,? from? high/highest/best/largest "
    "to low/lowest/worst/smallest|in descending order";

constexpr Pattern kUp =
    "asc/ascending|,? lowest/smallest/worst/least first|,? from? low/lowest/worst/smallest to "
    "high/highest/best/largest|in ascending order";

}  // namespace

// "volume desc", "date" or "2".
Question::Key Grammar::order_key(bool descending) {
  Question::Key key{std::nullopt, descending};
  if (words_.comes("date/symbol/ticker/year/month") && !measure_comes(1)) {
    key.column = words_.comes("symbol/ticker") ? "symbol" : "date";
    words_.skip(1);
  } else if (words_.peek().is_number() && !length_comes() && !measure_comes(1)) {
    // SQL numbers the columns, symbol and date among them.
    const Word& word = words_.peek();
    const size_t place = accept_count().value_or(0) - 1;
    if (place >= columns_.size())
      throw misunderstood_at(word, "There is no column of that number.");
    key.column = columns_[place].column;
    if (columns_[place].phrase) key.phrase = reused(*columns_[place].phrase);
  } else {
    key.phrase = quantity();
    // "order by return" is by the return that is shown, whatever its window.
    for (const Question::Attribute& attribute : question_.attributes) {
      const Phrase& shown = attribute.phrase;
      if (key.phrase->takes_period() && !key.phrase->time && shown.form == key.phrase->form &&
          (shown.fold.empty() || shown.input().form == key.phrase->input().form ||
           shown.fold == "count")) {
        key.phrase = reused(shown);
      }
    }
  }
  if (words_.accept(kDown)) key.descending = true;
  if (words_.accept(kUp)) key.descending = false;
  return key;
}

// "order by return desc, symbol", or "ranked by volume".
bool Grammar::accept_order() {
  const bool is_ranked = words_.comes("and? rank");
  if (words_.accept("and? order/sort/rank them? by")) {
    if (question_.is_top)
      throw misunderstood_at(words_.last(2), R"(Write either "top" or "order by".)");
    question_.order.clear();
    do {
      question_.order.push_back(order_key(is_ranked));
    } while (words_.comes(",") && (measure_comes(1) || words_.comes("date/symbol/ticker", 1)) &&
             !time_comes(1) && !words_.comes("top/bottom", 1) && words_.accept(","));
    return true;
  }
  return accept_limit();
}

// "limit 5 offset 1", or "top 3 by volume".
bool Grammar::accept_limit() {
  const size_t count = words_.match("limit to?|fetch first|top|bottom|highest|lowest|first");
  if (count == 0 || words_.peek(count).kind != Word::Kind::kNumber || !has_head_ ||
      length_comes(count))
    return false;
  const Word& word = words_.peek();
  if (question_.is_top) throw misunderstood_at(word, R"(Write either "top" or "limit".)");
  words_.skip(count);
  question_.limit = accept_count();
  if (!question_.limit) throw misunderstood("a whole number");
  words_.accept("row only?");
  if (words_.peek(1).is_number() && words_.accept("offset"))
    question_.offset = accept_count().value_or(0);
  question_.is_limit_for_each = words_.accept("for/per each? stock/symbol/ticker");
  const bool is_highest = is_in_list(word.lower, "top highest");
  const bool is_lowest = is_in_list(word.lower, "bottom lowest");
  if ((is_highest || is_lowest) && words_.accept("by")) {
    question_.order = {order_key(is_highest)};
    question_.is_top = true;
  } else if ((is_highest || is_lowest) && question_.order.empty()) {
    if (question_.attributes.size() != 1) throw misunderstood(R"("by" and what to rank by)");
    question_.order = {{question_.attributes.front().phrase, is_highest}};
  } else if (is_lowest) {
    throw misunderstood_at(word, R"(Order the rows the other way, and write "limit".)");
  }
  return true;
}

}  // namespace mimsy::english
