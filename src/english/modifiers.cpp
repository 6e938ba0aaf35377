// The grammar of the parts that may come anywhere in a question, SQL's clauses among them.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {

// "for each stock in Energy", or SQL's "group by symbol".
bool Grammar::accept_for_each() {
  const size_t count = words_.match(
      "for/of/by/per? each/every/all? stock/ticker/symbol/company/name|group by "
      "symbol/ticker/stock");
  const bool is_each =
      words_.comes("each/every/by/per/group|for all") || words_.comes("each/every", 1);
  if (count < 2 || !is_each) return false;
  const bool is_every_symbol = words_.comes("for each symbol select/show/graph/summarize");
  words_.skip(count);
  question_.is_for_each = true;
  if (question_.stocks.empty()) question_.stocks = is_every_symbol ? "symbol" : "stock";
  if (words_.comes("in") && !time_comes() && question_.stocks.find(' ') == std::string::npos) {
    words_.skip(1);
    question_.stocks += " in " + group();
  }
  return true;
}

// "from msft", "from prices", "for AAPL", or "did AAPL have".
bool Grammar::accept_source() {
  if (words_.accept("from/in price/stock/table/data/database/quote/history/universe|from "
                    "stock/daily price|from market data"))
    return true;
  if (question_.stocks.empty() && words_.comes("for symbol/ticker in (")) {
    words_.skip(3);
    question_.stocks = "stock in " + group();
    question_.is_for_each = true;
    return true;
  }
  const size_t link = words_.match("from/for/on/of/in/do/have/that|out of|among|between");
  if (!names_.owner_comes(link) || (!has_head_ && words_.comes("that")) ||
      (link == 0 && !has_head_))
    return false;
  const size_t start = words_.index();
  const bool is_verb = words_.comes("do/have");
  if (is_verb && !has_head_) return false;
  const bool is_first = question_.owners.empty();
  words_.skip(link);
  const Owner owner = *accept_owner();
  if (!accept_list_of_stocks(owner) && (!is_first || question_.is_for_each)) {
    words_.go_back_to(start);
    return false;
  }
  words_.accept(
      "history|ever? "
      "have/get/print/record/post/reach/hit/see/be/deliver/generate/earn/trade/achieve|put "
      "up");
  return true;
}

// "by month", "for each year", or in a summary, any key.
bool Grammar::accept_grouping() {
  const size_t link = words_.match("group by|by|per|for/in? each/every|broken down by");
  if (link == 0) return false;
  if (question_.verb == "summarize" && words_.comes("by")) {
    words_.skip(1);
    const Word& word = words_.peek();
    if (word.is_word() && (is_in_list(word.lower, "year month weekday stock symbol quarter") ||
                           language::find_label(catalog_.labels(), word.text))) {
      question_.summary_key = Phrase{"{text}"};
      question_.summary_key->text = words_.take().lower;
    } else {
      question_.summary_key = formula();
    }
    return true;
  }
  const size_t of_symbol = words_.match("symbol/ticker ,", link);
  auto [unit, count] = unit_at(words_, link + of_symbol);
  if (const size_t call =
          words_.match("extract ( year from date )|year ( date )", link + of_symbol)) {
    unit = "year";
    count = call;
  }
  if (count == 0 || (unit == "day" && !has_head_)) return false;
  words_.skip(link + of_symbol + count);
  question_.is_for_each |= of_symbol != 0;
  if (unit != "day") question_.unit = unit;
  question_.is_grouped = unit != "day";
  return true;
}

// The parts of the exact language that hold no expression are passed on as they are.
bool Grammar::accept_ending() {
  const size_t begin = words_.position();
  if (words_.accept("at most once in/every?")) {
    if (!accept_length()) words_.skip(match_unit());
    question_.once_in = " " + text_between(begin, words_.last().end);
    return true;
  }
  if (!words_.comes("save as")) return false;
  while (!words_.at_end() && !words_.comes(";")) words_.skip(1);
  question_.ending = " " + text_between(begin, words_.last().end);
  return true;
}

// "repeated from previous 5 days to next 5 days".
std::string Grammar::accept_repeat() {
  const size_t begin = words_.position();
  if (!words_.accept("repeated for/from")) return {};
  do {
    words_.accept("previous/next/current");
    if (!accept_length()) words_.skip(match_unit());
  } while (words_.accept("to"));
  return " " + text_between(begin, words_.last().end);
}

// "on down days", or "on days when the market fell".
bool Grammar::accept_chosen_days() {
  if (!words_.comes("on") || (!event_comes(1) && !words_.comes("days/sessions", 1))) return false;
  words_.skip(1);
  const std::vector<Owner> owners = question_.owners;
  Phrase about;
  if (!event_comes()) words_.skip(1);
  const std::optional<Phrase> days =
      words_.last().lower == "on" ? events_that(about) : days_that(about);
  if (!days) throw misunderstood("a condition");
  question_.conditions.push_back(*days);
  if (about.time) question_.times.push_back(*about.time);
  // A stock that only tells the days is not the one that the question is about.
  if (!has_head_ && days->owner) question_.owners = owners;
  subject_.reset();
  return true;
}

// Any part that may stand before or after the head, such as "in 2017" or "order by close".
bool Grammar::accept_modifier() {
  if (words_.accept("please")) return true;
  if (question_.verb == "summarize" && accept_grouping()) return true;
  if (accept_for_each() || accept_ending() || accept_order()) return true;
  if ((has_head_ || words_.comes("on/in")) && accept_recurring_days()) return true;
  if (accept_grouping() || words_.attempt([&] { return read_time_of_question(); })) return true;
  if (accept_source() || accept_chosen_days()) return true;
  if (has_head_ && (accept_afterthought() || accept_late_scale() || accept_where())) return true;
  return words_.accept(",");
}

// "in 2017". Before the head, a time with no preposition may be a measure's, as in "2017 return".
bool Grammar::read_time_of_question() {
  const Word& first = words_.peek();
  const std::optional<Time> time = accept_time(has_head_);
  if (!time) return false;
  const bool stands_alone = has_head_ || words_.comes(",") || words_.comes(rankings()) ||
                            words_.comes(rankings(), words_.peek(1).is_number() ? 2 : 1) ||
                            is_in_list(first.lower, "in on since during between over from as");
  if (stands_alone) question_.times.push_back(*time);
  return stands_alone;
}

// The end of "the return of AAPL in 2017, in percent".
bool Grammar::accept_late_scale() {
  Phrase* shown = last_shown();
  return shown != nullptr && accept_scale(*shown);
}

// "where close > 100", or for what looks ahead, "after it fell 5%".
bool Grammar::accept_where() {
  const bool is_after = words_.comes("after") && !question_.attributes.empty() &&
                        any_phrase(question_.attributes.back().phrase, &Phrase::looks_ahead);
  if (!words_.accept("where/when/whenever/having/if") && !(is_after && words_.accept("after")))
    return false;
  subject_.reset();
  // In "the RSI of IBM when it is above 70", "it" is the RSI. So is "count" in SQL's "having".
  std::optional<Phrase> shown;
  if (question_.attributes.size() == 1) shown = question_.attributes.front().phrase;
  if (shown && shown->fold == "count" && predicate_comes(1) && words_.accept("count")) {
    question_.conditions.push_back(condition(shown));
    return true;
  }
  if (shown && shown->fold.empty() && !shown->looks_ahead && words_.comes("it/they"))
    subject_ = shown;
  question_.conditions.push_back(condition());
  return true;
}

}  // namespace mimsy::english
