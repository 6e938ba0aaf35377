// The grammar of questions that ask on which days something happened.
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

constexpr Pattern kDayNoun = "trading? day/date/session/time/row";

}  // namespace

// What follows "when" or "on what date": "did AAPL peak", "was its high" or "did it fall 5%".
void Grammar::when_it_was() {
  const std::vector<Owner> owners = question_.owners;
  if (words_.attempt([&] { return read_day_of_extreme(); })) return;
  wanted_.reset();
  question_.owners = owners;
  if (words_.attempt([&] { return words_.accept("be") && accept_events(); })) return;
  Phrase about;
  if (std::optional<Phrase> found = days_that(about))
    question_.conditions.push_back(std::move(*found));
  if (about.time) question_.times.push_back(*about.time);
}

// "AAPL golden crosses", "the last inside day for KO".
bool Grammar::accept_events() {
  if (words_.comes("any/all/every") && event_comes(1)) words_.skip(1);
  const size_t owner = names_.match_owner();
  const size_t edge = words_.match("last/first/latest|most recent", owner);
  const size_t later = owner == 0 ? names_.match_owner(edge) : 0;
  if (!event_comes(owner + edge + later)) return false;
  Phrase about;
  about.owner = accept_owner();
  if (edge != 0) take_first_or_last(!words_.comes("first"));
  words_.skip(edge);
  if (later != 0) about.owner = accept_owner();
  Phrase found = events_that(about);
  if (words_.accept("and/with")) {
    subject_ = stock(about.owner);
    found = join_phrases("and", {found, condition()});
    take_dates_from(found, about);
  }
  if (!found.event_unit.empty()) question_.unit = found.event_unit;
  question_.conditions.push_back(std::move(found));
  if (about.time) question_.times.push_back(*about.time);
  const bool is_screen = question_.owners.empty() && (!about.time || !about.time->is_period());
  question_.asks = is_screen ? Asks::kStocks : Asks::kDays;
  question_.is_for_each |= is_screen;
  return true;
}

// "when did AAPL fall 5%", "the last day it closed above 100" or "its 3 worst days".
bool Grammar::accept_days() {
  if (accept_ranked_days() || accept_events()) return true;
  const Asks asks = std::exchange(question_.asks, Asks::kDays);
  if (words_.attempt([&] { return read_days(); })) return true;
  question_.asks = asks;
  return false;
}

// "which days did AAPL fall", "INTC days with a gap" or "when was it above 100".
bool Grammar::read_days() {
  const size_t start = words_.index();
  if (words_.comes("when be last/first time")) words_.skip(words_.match("when be"));
  // "2018 days when ...".
  if (words_.peek().is_year() && words_.comes("days/dates/sessions when/where/that/with", 1))
    question_.times.push_back(*accept_time(true));
  if (accept_first_or_last_value()) return true;
  // "INTC days with ...".
  const size_t named = names_.match_owner();
  if (words_.index() == start && named != 0 && words_.comes("days/dates/sessions", named))
    subject_ = stock(accept_owner());
  if (words_.index() == start && words_.accept("when/whenever")) {
    rest_of_days();
    return true;
  }
  read_which_days();
  if (accept_weekdays()) return true;
  const bool is_asked = words_.index() != start;
  // "the last day of each month" is a whole question.
  if (!is_asked && !question_.is_grouped && accept_recurring_days()) return true;
  if (!is_asked && words_.look_ahead(0, [&] { return accept_recurring(words_); })) return false;
  if (!accept_day_noun(is_asked)) return false;
  rest_of_days();
  return true;
}

// "the first close above 100".
bool Grammar::accept_first_or_last_value() {
  const size_t measure = words_.match(measures(), 1);
  if (!words_.comes("first/last") || measure == 0 || !words_.comes(relations(), 1 + measure) ||
      !has_owner_ahead())
    return false;
  take_first_or_last(words_.take().lower == "last");
  question_.conditions.push_back(condition());
  return true;
}

// "on which", "what was", or the number in "the 5 days with the highest volume".
void Grammar::read_which_days() {
  if (!words_.comes("all time")) words_.accept("on/in? what/which|all/every/each/any");
  if (words_.comes("be last/first/earliest/latest")) words_.skip(1);
  if (words_.comes("dates/days/sessions/months/years/weeks with/of", 1) &&
      words_.comes(superlatives(), 3))
    wanted_ = accept_count();
}

// "Mondays when AAPL fell".
bool Grammar::accept_weekdays() {
  if (!words_.peek().is_plural() || !weekday_named(words_.peek().stem)) return false;
  accept_recurring_days();
  has_head_ = true;
  when_it_was();
  return true;
}

// "on Mondays" or "at month end", as a condition of the question.
bool Grammar::accept_recurring_days() {
  std::optional<std::string> dates = accept_recurring(words_);
  if (dates) question_.conditions.push_back(make_exact_condition(std::move(*dates)));
  return dates.has_value();
}

// "days", "months" or "the last 3 times". Only after a word such as "which" will "day" do alone.
bool Grammar::accept_day_noun(bool is_asked) {
  const size_t edge = words_.match("last/first/earliest/latest|most recent");
  const bool is_counted = edge != 0 && words_.peek(edge).is_number() &&
                          words_.comes("times/dates|days when/that/where", edge + 1);
  const size_t before_noun = is_counted ? edge + 1 : edge;
  const auto [unit, count] = unit_at(words_, before_noun);
  const size_t noun = std::max(count, words_.match(kDayNoun, before_noun));
  if (noun == 0 || words_.comes("days/bars since/until (")) return false;
  const bool is_column =
      words_.comes(",", noun) || words_.comes("date/year/month/day =/</>/>=/<=/between/(") ||
      (!question_.verb.empty() && words_.comes("year/month") && !words_.peek().is_plural());
  const bool is_lone_singular =
      !is_asked && edge == 0 && !words_.peek(noun - 1).is_plural() && !words_.comes("date");
  const bool is_longer_unit = count != 0 && unit != "day";
  // "last year" is a time.
  if (is_column || is_lone_singular || (edge != 0 && is_longer_unit)) return false;
  if (edge != 0) {
    const bool is_last = !words_.comes("first/earliest");
    words_.skip(edge);
    take_first_or_last(is_last, is_counted ? accept_count().value_or(1) : 1);
  }
  if (is_longer_unit) question_.unit = unit;
  words_.skip(noun);
  return true;
}

// What follows the noun, as in "in 2017 on which AAPL fell" or "of golden crosses".
void Grammar::rest_of_days() {
  has_head_ = true;
  while (const std::optional<Time> time = accept_time()) question_.times.push_back(*time);
  const size_t link = words_.match("on/in which|when/that/where");
  if (link != 0 && names_.owner_comes(link)) words_.skip(link);
  if (words_.accept("of")) {
    if (accept_events()) return;
    words_.go_back_to(words_.index() - 1);
  } else if (!question_.conditions.empty()) {
    return;
  }
  when_it_was();
}

}  // namespace mimsy::english
