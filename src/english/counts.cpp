// The grammar of counting days: how many, what share, the longest streak, and how long since.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {

// What follows "days", as in "days in 2017 when AAPL fell". Nothing if they are all days. Whose
// days they are, and when, go to `about`.
std::optional<Phrase> Grammar::days_that(Phrase& about) {
  while (true) {
    if (const std::optional<Time> time = about.time ? std::nullopt : accept_time()) {
      about.time = time;
    } else if (words_.comes("of/for/in/on/from") && names_.owner_comes(1) && !about.owner) {
      words_.skip(1);
      about.owner = accept_owner();
    } else if (!words_.accept("of data/history|be there|do? you/we have|in? table/data/database")) {
      break;
    }
  }
  if (about.owner) subject_ = stock(about.owner);
  const bool has_link = words_.accept("when/where/that/with/which/whenever|on/in/for which");
  if (const size_t verb = words_.match("do/have"); verb != 0) {
    // "did AAPL trade", "does AAPL have".
    const size_t owner = names_.match_owner(verb);
    const size_t last = words_.match("trade/have", verb + owner);
    if (owner != 0 && last != 0 && !predicate_comes(verb + owner + last) &&
        !measure_comes(verb + owner + last)) {
      words_.skip(verb);
      about.owner = accept_owner();
      words_.skip(last);
      return {};
    }
  }
  if (!has_link &&
      (!clause_comes() || words_.comes(";/,/)/from/by/per/having/as/for/save|be there")))
    return {};
  // A time that was said first belongs to the days, which the clause's own words may need to know.
  if (about.time) question_.times.push_back(*about.time);
  const size_t place = question_.times.size();
  const Question::Asks asks = std::exchange(question_.asks, Question::Asks::kDays);
  Phrase found = condition();
  question_.asks = asks;
  if (about.time)
    question_.times.erase(question_.times.begin() + static_cast<ptrdiff_t>(place) - 1);
  return found;
}

// "golden crosses on IBM", "up days did AAPL have".
Phrase Grammar::events_that(Phrase& about) {
  const bool was_in_clause = std::exchange(is_in_clause_, true);
  Phrase found = with_endings(event(stock(about.owner)), {});
  is_in_clause_ = was_in_clause;
  words_.accept("day/date/session/signal/occurrence");
  if (words_.comes("on") && volume_comes()) {
    Phrase volume = volume_clause();
    if (volume.time) about.time = std::exchange(volume.time, {});
    found = join_phrases("and", {found, volume});
  }
  if (found.time) about.time = std::exchange(found.time, {});
  while (true) {
    const size_t link = words_.match("of/for/in/on/do/have");
    if (const std::optional<Time> time = about.time ? std::nullopt : accept_time(true)) {
      about.time = time;
    } else if (names_.owner_comes(link) && !about.owner) {
      words_.skip(link);
      about.owner = accept_owner();
    } else if (!words_.accept("have/make/post/print/see/set/record/hit/form/occur/happen|put "
                              "in|be there")) {
      return found;
    }
  }
}

std::optional<Phrase> Grammar::accept_tally_of_days() {
  const size_t position = words_.position();
  const size_t start = words_.index();
  if (words_.accept(
          "how many trading? day/bar/session have? it? be? since|number of trading? "
          "day/bar/session since|trading? days/bars since|how long have? it? be? since")) {
    if (!time_comes() && words_.peek().kind != Word::Kind::kNumber &&
        words_.peek().kind != Word::Kind::kDate && !month_named(words_.peek().lower)) {
      const Question::Asks asks = std::exchange(question_.asks, Question::Asks::kDays);
      const size_t keys = question_.order.size();
      Phrase since = make_phrase("days since ({1})", {words_.comes("(") ? operand() : condition()});
      question_.asks = asks;
      // "since it last closed below" needs no order.
      if (question_.order.size() > keys) question_.limit.reset();
      question_.order.resize(keys);
      since.name = "days since";
      return since;
    }
    words_.go_back_to(start);
  }
  const bool is_percent = words_.comes("what? percent/percentage/pct/% of");
  const bool is_share = is_percent || words_.comes("what? share/fraction/proportion of");
  const bool is_call = words_.comes("count (");
  if (!words_.accept(
          "what? percent/percentage/pct/%/share/fraction/proportion of|on/in? how many|how "
          "often|total? number of distinct?|count of? distinct?|count ( */1/date/close )|no of"))
    return {};
  Phrase about;
  std::optional<Phrase> counted;
  std::string_view unit;
  if (!words_.comes("of/for/in/on") && !is_call) about.owner = accept_owner();
  const auto [noun, count] = unit_at(words_);
  if (words_.comes("(")) {
    counted = operand();
    if (!counted->is_condition) counted = make_condition("not {1} is missing", {*counted});
  } else if (is_call) {
    // Its condition comes later, after "where".
  } else if (event_comes()) {
    counted = events_that(about);
    unit = counted->event_unit;
  } else if (count != 0 || words_.comes("time/row/date/occasion/observation") ||
             words_.last().lower == "often") {
    unit = noun == "day" ? "" : noun;
    words_.skip(count != 0 ? count : words_.last().lower == "often" ? 0 : 1);
    counted = days_that(about);
  } else {
    words_.go_back_to(start);
    return {};
  }
  if (!counted && (is_share || !unit.empty())) throw misunderstood("a condition");
  if (counted) take_dates_from(*counted, about);
  Phrase tally =
      make_fold(is_share ? "share" : "count", counted ? *counted : make_measure("close"));
  std::tie(tally.owner, tally.time, tally.unit, tally.position) =
      std::tie(about.owner, about.time, unit, position);
  tally.name = fmt::format("{}{}s",
                           is_percent ? "percent of "
                           : is_share ? "share of "
                                      : "",
                           unit.empty() ? "day" : unit);
  return is_percent ? in_percent(std::move(tally))
         : is_call  ? with_suffixes(std::move(tally))
                    : tally;
}

// The time at the end of "days when it fell in 2017" is that of the count.
void Grammar::take_dates_from(Phrase& condition, Phrase& about) {
  if (about.time) return;
  if (condition.dates || (condition.time && !condition.is_time_its_own)) {
    about.time = condition.dates ? condition.dates : std::exchange(condition.time, {});
    return;
  }
  if ((condition.text != "and" && condition.text != "or") || condition.inputs.empty()) return;
  std::vector<Phrase> parts;
  for (const auto& part : condition.inputs) parts.push_back(*part);
  if (!parts.back().dates || condition.text == "and") take_dates_from(parts.back(), about);
  condition = std::move(condition).with_inputs(std::move(parts));
}

// "the longest winning streak", or "the longest run of closes above its 50 day average".
std::optional<Phrase> Grammar::accept_streak() {
  const size_t position = words_.position();
  if (!words_.accept("longest|longest_streak of|most consecutive|max/maximum consecutive"))
    return {};
  Phrase about;
  std::optional<Phrase> counted;
  if (words_.comes("winning/win/up/losing/down streak/run")) {
    counted = make_condition(words_.comes("win/up") ? "{close} is up" : "{close} is down");
    words_.skip(2);
    words_.accept("in day");
  } else {
    words_.accept("streak/run/stretch/string of?");
    words_.accept("consecutive/straight");
    if (words_.comes("(")) {
      counted = operand();
    } else if (event_comes()) {
      counted = events_that(about);
    } else {
      words_.skip(unit_at(words_).first == "day" ? match_unit() : 0);
      counted = days_that(about);
    }
  }
  if (!counted || !counted->is_condition) throw misunderstood("a condition");
  take_dates_from(*counted, about);
  Phrase streak = make_fold("longest_streak", *counted);
  std::tie(streak.owner, streak.time, streak.position) =
      std::tie(about.owner, about.time, position);
  streak.unit = counted->event_unit;
  streak.name = "longest streak";
  return streak;
}

}  // namespace mimsy::english
