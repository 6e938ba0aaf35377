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
  const ScopedValue asking(question_.asks, Question::Asks::kDays);
  Phrase found = condition();
  if (about.time)
    question_.times.erase(question_.times.begin() + static_cast<ptrdiff_t>(place) - 1);
  return found;
}

// "gap ups of 5% in 2017", read as the predicate of a clause.
Phrase Grammar::event_as_clause(const std::optional<Owner>& owner) {
  const ScopedValue in_clause(is_in_clause_, true);
  return with_endings(event(stock(owner)), {});
}

// "golden crosses on IBM", "up days did AAPL have".
Phrase Grammar::events_that(Phrase& about) {
  Phrase found = event_as_clause(about.owner);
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

// "how many days since AAPL closed below 100". Since a date, the days are simply counted.
std::optional<Phrase> Grammar::read_days_since() {
  if (!words_.accept("how many trading? day/bar/session have? it? be? since|"
                     "number of trading? day/bar/session since|trading? days/bars since|"
                     "how long have? it? be? since"))
    return {};
  const Word& word = words_.peek();
  if (time_comes() || word.is_number() || word.kind == Word::Kind::kDate || month_named(word.lower))
    return {};
  const ScopedValue asking(question_.asks, Question::Asks::kDays);
  const size_t keys = question_.order.size();
  Phrase since = make_phrase("days since ({1})", {words_.comes("(") ? operand() : condition()});
  // "since it last closed below" needs no order.
  if (question_.order.size() > keys) question_.limit.reset();
  question_.order.resize(keys);
  since.name = "days since";
  return since;
}

// "how many days since it peaked" or "how many days did it fall".
std::optional<Phrase> Grammar::accept_tally_of_days() {
  if (std::optional<Phrase> since = words_.attempt([&] { return read_days_since(); })) return since;
  return words_.attempt([&] { return read_tally_of_days(); });
}

// "how many days did AAPL fall", "what share of months were up" or "count(*)".
std::optional<Phrase> Grammar::read_tally_of_days() {
  const size_t position = words_.position();
  const bool is_percent = words_.comes("what? percent/percentage/pct/% of");
  const bool is_share = is_percent || words_.comes("what? share/fraction/proportion of");
  const bool is_call = words_.comes("count (");
  if (!words_.accept("what? percent/percentage/pct/%/share/fraction/proportion of|on/in? how many|"
                     "how often|total? number of distinct?|count of? distinct?|"
                     "count ( */1/date/close )|no of"))
    return {};
  Phrase about;
  if (!words_.comes("of/for/in/on") && !is_call) about.owner = accept_owner();
  std::optional<Phrase> counted;
  // The condition of SQL's count(*) comes later, after "where".
  if ((!is_call || words_.comes("(")) && !accept_counted(counted, about)) return {};
  if (!counted && (is_share || !about.unit.empty())) throw misunderstood("a condition");
  if (counted) take_dates_from(*counted, about);
  Phrase tally =
      make_fold(is_share ? "share" : "count", counted ? *counted : make_measure("close"));
  tally.owner = about.owner;
  tally.time = about.time;
  tally.unit = about.unit;
  tally.position = position;
  tally.name = fmt::format("{}s", about.unit.empty() ? "day" : about.unit);
  if (is_share) tally.name.insert(0, is_percent ? "percent of " : "share of ");
  if (is_percent) return in_percent(std::move(tally));
  return is_call ? with_suffixes(std::move(tally)) : tally;
}

// What follows "how many": "up days", or "months did it fall". `counted` stays empty if all days
// count, and the unit goes to `about`.
bool Grammar::accept_counted(std::optional<Phrase>& counted, Phrase& about) {
  if (words_.comes("(")) {
    counted = operand();
    if (!counted->is_condition) counted = make_condition("not {1} is missing", {*counted});
    return true;
  }
  if (event_comes()) {
    counted = events_that(about);
    about.unit = counted->event_unit;
    return true;
  }
  const auto [unit, count] = unit_at(words_);
  const bool has_noun = count != 0 || words_.last().lower == "often" ||
                        words_.accept("time/row/date/occasion/observation");
  if (!has_noun) return false;
  words_.skip(count);
  if (unit != "day") about.unit = unit;
  counted = days_that(about);
  return true;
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
  streak.owner = about.owner;
  streak.time = about.time;
  streak.position = position;
  streak.unit = counted->event_unit;
  streak.name = "longest streak";
  return streak;
}

}  // namespace mimsy::english
