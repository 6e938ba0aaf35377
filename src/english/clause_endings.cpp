// The grammar of what follows a predicate: "3 days in a row", "at least twice" or "in 2017".
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

// Tests the count or the share of the days, or other units, on which a condition holds.
Phrase test_of_days(Phrase condition, std::string_view aggregate, std::string_view unit,
                    std::string form, std::vector<Phrase> others = {}) {
  const std::optional<Time> time = std::exchange(condition.time, {});
  Phrase days = make_fold(aggregate, std::move(condition));
  days.unit = unit == "day" ? "" : unit;
  days.name = aggregate == "count" ? "days" : "share of days";
  others.insert(others.begin(), std::move(days));
  Phrase test = make_condition(std::move(form), std::move(others));
  test.tests_input = true;
  test.time = time;
  return test;
}

}  // namespace

// "3 days in a row", "for 5 straight days" or "on each of the last 3 days".
bool Grammar::accept_run(Phrase& condition) {
  const size_t start = words_.index();
  const bool is_each = words_.accept(
      "on/in/for? each/all of last/past|on/in/for? every day/session for/over/in/of last/past");
  const bool is_for = !is_each && words_.accept("for/on/over at? least?");
  if (!is_each) words_.accept("at least");
  const Word& count = words_.peek();
  const bool is_straight = words_.comes("or more", 1) ? words_.comes("straight/consecutive", 3)
                                                      : words_.comes("straight/consecutive", 1);
  words_.skip(1);
  words_.accept("or more");
  words_.accept("straight/consecutive");
  const auto [unit, size] = unit_at(words_);
  words_.skip(size);
  const bool is_in_row = words_.accept("in row|straight|running|consecutively");
  const bool is_counted = (count.is_number() || names_.is_argument(count)) && size != 0;
  // "for 5 days" is a run, but "on 5 days" need not be.
  const bool is_for_days =
      is_for && unit == "day" && words_.last(words_.index() - start).lower != "on";
  if (!is_counted || !(is_each || is_straight || is_in_row || is_for_days)) {
    words_.go_back_to(start);
    return false;
  }
  if (unit != "day") throw misunderstood_at(count, "A run is counted in days.");
  const bool is_cross = condition.is_crossing();
  const std::optional<Time> time = std::exchange(condition.time, {});
  Phrase days = make_fold("count", condition);
  days.length = {count.lower, "day"};
  days.name = "days";
  const std::optional<Owner> owner = condition.owner;
  condition = make_condition(is_cross && is_for ? "{1} > 0" : "{1} = {text}", {days});
  condition.text = count.lower;
  condition.time = time;
  condition.owner = owner;
  return true;
}

// "every day", "in every year" or "at least 3 times".
bool Grammar::accept_frequency(Phrase& condition) {
  return words_.attempt([&] { return read_each_of_times(condition); }) ||
         words_.attempt([&] { return read_every_unit(condition); }) ||
         words_.attempt([&] { return read_how_often(condition); });
}

// "in each of 2015, 2016 and 2017".
bool Grammar::read_each_of_times(Phrase& condition) {
  constexpr Pattern kLink = ", and?|and";
  const auto date_comes = [&](size_t ahead) {
    return words_.peek(ahead).is_year() || time_comes(ahead);
  };
  if (!words_.accept("in/on each/all of|in/on both") || !date_comes(0) || condition.time)
    return false;
  std::vector<Phrase> each;
  do {
    each.push_back(condition);
    each.back().time = accept_time(true);
    if (!each.back().time) throw misunderstood("a date");
  } while (date_comes(words_.match(kLink)) && words_.accept(kLink));
  condition = join_phrases("and", std::move(each));
  return true;
}

// "every day" or "in each year".
bool Grammar::read_every_unit(Phrase& condition) {
  if (!words_.accept("on/in? every/each single?")) return false;
  const auto [unit, count] = unit_at(words_);
  if (count == 0) return false;
  words_.skip(count);
  condition = test_of_days(condition, "share", unit, "{1} = 1");
  return true;
}

// "at least 3 times", "more than once" or "on 5 or more days".
bool Grammar::read_how_often(Phrase& condition) {
  words_.accept("on");
  const Relation* relation = words_.accept(relations());
  std::optional<int> times;
  if (words_.comes("once/twice")) times = words_.take().lower == "once" ? 1 : 2;
  const bool needs_noun = !times;
  if (!times) times = accept_count();
  const bool is_or_more = words_.accept("or more");
  if (!times || (relation == nullptr && !is_or_more)) return false;
  if (needs_noun && !words_.accept("time|separate/different? day/session")) return false;
  if (words_.comes("in row|ago|once")) return false;
  const std::string_view sign = relation != nullptr ? relation->sign : ">=";
  condition = test_of_days(condition, "count", "", fmt::format("{{1}} {} {{2}}", sign),
                           {make_number(*times)});
  return true;
}

// What comes after a comparison and is said of its subject: "intraday", or a beta's benchmark.
bool Grammar::accept_for_subject(Phrase& condition) {
  std::vector<Phrase> inputs;
  for (const auto& input : condition.inputs) inputs.push_back(*input);
  Phrase& subject = inputs.front();
  if ((subject.is_stock || subject.has_traded) && inputs.size() == 2 && words_.accept("intraday")) {
    const bool is_above = condition.tests_for_above();
    subject.form = is_above ? "{high}" : "{low}";
    condition.form = is_above ? "{1} > {2}" : "{1} < {2}";
  } else if (!accept_benchmark(subject)) {
    return false;
  }
  condition = std::move(condition).with_inputs(std::move(inputs));
  return true;
}

// What may follow a predicate, as in "3 days in a row in 2017".
Phrase Grammar::with_endings(Phrase condition, Verbs verbs) {
  while (accept_clause_ending(condition, verbs)) {
  }
  return with_adverbs(std::move(condition), verbs);
}

// One ending, such as "every day", "again", "intraday" or "in 2017".
bool Grammar::accept_clause_ending(Phrase& condition, Verbs& verbs) {
  if (!words_.comes("at most once") && (accept_run(condition) || accept_frequency(condition))) {
    verbs.is_always = false;
    return true;
  }
  if (!condition.is_movement && whole_period_comes()) verbs.is_always = true;
  if (!time_comes() && words_.accept("again|at close|on closing basis|at any/some point/time|"
                                     "on? that/same day|in/during? that/same year/period"))
    return true;
  if (condition.tests_input && condition.form == "{1} >= {2}")
    words_.accept("or more/greater/higher");
  if (condition.tests_rsi()) words_.accept("on/by rsi");
  if (condition.tests_input && accept_for_subject(condition)) return true;
  if (words_.accept("for first time")) {
    take_first_or_last(false);
    return true;
  }
  if (condition.time) return false;
  condition.time = accept_time();
  return condition.time.has_value();
}

// "above 50 throughout 2017" is said of every day in it, unless the question lists days.
bool Grammar::whole_period_comes() {
  const bool lists_days =
      question_.asks == Question::Asks::kDays ||
      (question_.asks == Question::Asks::kValues && !question_.attributes.empty());
  return !lists_days && words_.comes("throughout|for/in/during/over all of|for last/past") &&
         time_comes();
}

// Applies "ever", "never", "always" and "not", now that the condition's time is known.
Phrase Grammar::with_adverbs(Phrase condition, const Verbs& verbs) const {
  const bool is_of_any_day = verbs.is_ever && question_.asks != Question::Asks::kDays;
  if (is_of_any_day && !condition.time && question_.times.empty())
    condition.time = Time{Time::Kind::kDates};
  if (verbs.is_always) {
    condition = test_of_days(condition, "share", "", "{1} = 1");
  } else if (is_of_any_day && verbs.is_negated) {
    return test_of_days(condition, "count", "", "{1} = 0");
  }
  const std::optional<Time> time = std::exchange(condition.time, {});
  condition = negated_if(verbs.is_negated, std::move(condition));
  condition.time = time;
  return condition;
}

}  // namespace mimsy::english
