// The grammar of conditions: clauses, their subjects, and the words that join and end them.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

constexpr Pattern kHelpingVerb =
    "be|do|have|also|still|then|just|both|either|sit|running|remain|manage to";

constexpr Pattern kEndingVerb = "close/finish/end/settle day/session?";

Phrase negated_if(bool is_negated, Phrase condition) {
  return is_negated ? make_condition("not {1}", {std::move(condition)}) : condition;
}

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

Phrase Grammar::condition(std::optional<Phrase> subject) {
  const ScopedValue in_clause(is_in_clause_, true);
  Phrase found = formula(std::move(subject));
  if (found.is_condition) return found;
  throw misunderstood(R"(a comparison, such as "above" or "fell 5%")");
}

// Conditions with "or" between them, or else one quantity.
Phrase Grammar::formula(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const ScopedValue not_comparing(compared_, nullptr);
  std::vector<Phrase> choices{conjunction(std::move(subject))};
  while (choices.back().is_condition && words_.comes("or") && !words_.comes("or until")) {
    words_.skip(1);
    choices.push_back(conjunction({}));
    if (!choices.back().is_condition) throw misunderstood("a comparison");
  }
  return join_phrases("or", std::move(choices));
}

// Whether what comes is another clause, and not the rest of the question.
bool Grammar::clause_comes() {
  if (words_.at_end() ||
      words_.comes(";/,/dates/just/sort/order/rank/show/keep/give/list/limit/only/top/bottom/"
                   "group/which/what/how|in percent"))
    return false;
  const auto read_final_time = [&] {
    return accept_time(true) && (words_.at_end() || words_.comes(",/;/sort/order"));
  };
  return !words_.look_ahead(0, read_final_time);
}

// "above 50 and below 70, on twice its average volume".
Phrase Grammar::conjunction(std::optional<Phrase> subject) {
  std::vector<Phrase> clauses{clause(std::move(subject))};
  while (clauses.back().is_condition) {
    const size_t start = words_.index();
    if (object_ && words_.comes("</>/<=/>=")) {
      // "close > the 50 day > the 200 day".
      clauses.push_back(clause(reused(*object_)));
      continue;
    }
    // Between parentheses, a comma parts arguments.
    const bool is_in_outermost_formula = is_in_clause_ && depth_ < kOutermostDepth;
    const bool has_link = (is_in_outermost_formula || !words_.comes(",")) &&
                          words_.accept(",? and/but/yet/while|,|when|with|that|whose");
    const bool is_on_volume = !has_link && words_.comes("on") && volume_comes();
    if (!is_on_volume && !(has_link && clause_comes())) {
      words_.go_back_to(start);
      break;
    }
    clauses.push_back(is_on_volume ? volume_clause() : clause({}));
    if (!clauses.back().is_condition) throw misunderstood("a comparison");
  }
  return join_phrases("and", std::move(clauses));
}

// "on volume above 10 million", "on twice its average volume" or "on above average volume".
bool Grammar::volume_comes() {
  constexpr size_t kFurthest = 9;
  if (time_comes()) return false;
  for (size_t ahead = 1; ahead < kFurthest && !words_.comes("and/but/or/,", ahead); ++ahead) {
    if (words_.comes("volume|share", ahead)) return true;
  }
  return false;
}

Phrase Grammar::volume_clause() {
  words_.skip(1);
  Phrase volume = make_measure("volume");
  volume.owner = subject_ ? subject_->owner : std::nullopt;
  words_.accept("volume of?");
  return with_endings(predicate_comes() ? predicate(volume) : comparison(volume, ">="), {});
}

// "year = 2016", "symbol = 'IBM'" or "sector is 'Energy'".
std::optional<Phrase> Grammar::accept_test_of_columns() {
  if (std::optional<std::string> dates = accept_recurring(words_))
    return make_exact_condition(std::move(*dates));
  if (const std::optional<Time> time = accept_date_test(words_, catalog_.today())) {
    Phrase dates = make_exact_condition(time->as_condition());
    dates.dates = time;
    return dates;
  }
  if (words_.accept("symbol/ticker =/is")) {
    Phrase symbol = make_exact_condition("");
    symbol.owner = accept_owner();
    if (!symbol.owner) throw misunderstood("a symbol");
    symbol.names_stocks = true;
    return symbol;
  }
  if (words_.comes("symbol/ticker !=/<>"))
    throw misunderstood_at(words_.peek(1),
                           "List the stocks that you want, as in symbol in ('A', 'B').");
  if (question_.stocks.empty() && words_.comes("symbol/ticker in (")) {
    words_.skip(2);
    question_.stocks = "stock in " + group();
    question_.is_for_each = true;
    Phrase symbols = make_exact_condition("");
    symbols.names_stocks = true;
    return symbols;
  }
  return accept_test_of_label();
}

// "sector is 'Energy'".
std::optional<Phrase> Grammar::accept_test_of_label() {
  const size_t link = words_.match("=|is not?|!=|<>", 1);
  const Word& value = words_.peek(1 + link);
  if (link == 0 || value.kind != Word::Kind::kString || words_.peek().kind != Word::Kind::kWord ||
      !language::find_label(catalog_.labels(), words_.peek().text)) {
    return {};
  }
  const bool is_not = link == 2 || words_.comes("!=|<>", 1);
  Phrase label = make_exact_condition(fmt::format(
      "{} is {}{}", words_.peek().lower, is_not ? "not " : "", language::mimsy_string(value.text)));
  label.is_timeless = true;
  words_.skip(link + 2);
  return label;
}

// "has no data before 1995".
std::optional<Phrase> Grammar::accept_test_for_data() {
  const size_t count =
      words_.match("have? no/any? data/history/rows|do not have any? data/history/rows");
  if (count == 0 || !time_comes(count)) return {};
  const bool lacks = words_.comes("have? no|do not");
  words_.skip(count);
  Phrase last = make_fold("last", stock());
  last.time = accept_time();
  last.is_time_its_own = true;
  return make_condition(lacks ? "{1} is missing" : "{1} is not missing", {last});
}

// Takes the words between a subject and what is said of it, such as "did not close".
void Grammar::skip_verbs(Phrase& subject, Verbs& verbs) {
  while (accept_adverb(verbs) || accept_time_of_verb(verbs) || accept_first_or_last_time() ||
         accept_verb_of_price(subject) || accept_helping_verb()) {
  }
}

// "not", "never", "ever" or "always".
bool Grammar::accept_adverb(Verbs& verbs) {
  if (words_.comes("not|no longer|never")) verbs.is_negated = !verbs.is_negated;
  if (words_.comes("never|ever")) verbs.is_ever = true;
  if (words_.comes("always|stay")) verbs.is_always = true;
  return words_.accept("not|no longer|never|ever|always|stay");
}

// The time in "closed on Friday above 50" or "finished 2008 higher".
bool Grammar::accept_time_of_verb(Verbs& verbs) {
  if (verbs.time) return false;
  const bool ends_year = words_.peek().is_year() &&
                         is_in_list(words_.last().stem, "close finish end") &&
                         (predicate_comes(1) || words_.comes("with", 1));
  if (!ends_year) {
    if (!words_.comes("between")) verbs.time = accept_time();
    return verbs.time.has_value();
  }
  // "finished 2008 higher" is said of the year, and "finished 2008 above 50" of its last day.
  verbs.time = accept_time(true);
  words_.accept("with");
  if (verbs.time && words_.comes(relations())) verbs.time->kind = Time::Kind::kEndOf;
  return true;
}

// The "last" of "when did it last close above 100".
bool Grammar::accept_first_or_last_time() {
  if (!words_.comes("first/last|most recently") || question_.asks != Question::Asks::kDays ||
      measure_comes(2))
    return false;
  take_first_or_last(!words_.comes("first"));
  return words_.accept("first/last|most recently");
}

// "traded", "closed" or "opened", which say which of a stock's prices is meant.
bool Grammar::accept_verb_of_price(Phrase& subject) {
  if (words_.comes("trade") && (subject.is_stock || subject.form == "{close}")) {
    subject.has_traded = words_.take().lower == "traded" && subject.is_stock;
    return true;
  }
  if (!subject.is_stock) return words_.peek().lower != "closing" && words_.accept(kEndingVerb);
  const bool is_open = words_.accept("open day/session?");
  if (!is_open && !words_.accept(kEndingVerb)) return false;
  subject.form = is_open ? "{open}" : "{close}";
  subject.is_stock = false;
  return true;
}

// "is", "did" or "got", unless it starts a predicate, as in "went above" or "did better".
bool Grammar::accept_helping_verb() {
  const bool starts_predicate = words_.comes("go back? above/below|go to/from/negative/positive");
  if (words_.comes("go/get") && !starts_predicate && !words_.comes(movements()))
    return words_.accept("go/get");
  return !words_.comes("do better/worse/best") && words_.accept(kHelpingVerb);
}

// The subject that a clause leaves out, as in "above 30 and below 70".
Phrase Grammar::implied_subject() {
  if (!subject_) return stock();
  const size_t relation =
      std::max(words_.match(relations()), words_.match("between|cross above/below/over/under?"));
  const bool has_number = relation != 0 && amount_comes(relation) && !measure_comes(relation + 1) &&
                          !words_.comes("above/below/off/from", relation + 2);
  if (has_number ||
      (subject_->sort == Sort::kPrice && subject_->reach == Reach::kDay && relation != 0))
    return reused(*subject_);
  const bool may_be_same = subject_->reach == Reach::kWindow && subject_->sort == Sort::kPrice &&
                           words_.peek(relation).article != Word::Article::kIts && !event_comes();
  if (may_be_same &&
      doubt_.prefers_second(
          words_.position(),
          fmt::format("this may be said of the stock, or of its {}", subject_->name)))
    return *subject_;
  return stock(subject_->owner);
}

// "AAPL did not close above its average in 2017". With no predicate, it gives just the subject.
Phrase Grammar::clause(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const size_t position = words_.position();
  Verbs verbs;
  if (!subject) {
    if (std::optional<Phrase> test = accept_clause_without_subject()) return std::move(*test);
    subject = accept_unspoken_subject(verbs);
  }
  if (!subject) {
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = own_subject();
    if (subject->is_condition) return negated_if(verbs.is_negated, std::move(*subject));
    if (std::optional<Phrase> both = accept_second_subject(*subject)) return std::move(*both);
  }
  return rest_of_clause(std::move(*subject), verbs, position);
}

// "not (...)", "year = 2016", "has no data before 1995", or a condition in the exact language.
std::optional<Phrase> Grammar::accept_clause_without_subject() {
  if (words_.comes("not (") && words_.accept("not")) return make_condition("not {1}", {clause({})});
  if (std::optional<Phrase> test = accept_test_of_columns()) return test;
  if (std::optional<Phrase> test = accept_test_for_data()) return test;
  return is_outermost() && is_in_clause_ ? accept_exact_piece(true) : std::nullopt;
}

// Takes the verbs that open a clause, as in "it closed above 50", and gives whom they are said of.
std::optional<Phrase> Grammar::accept_unspoken_subject(Verbs& verbs) {
  Phrase implied = stock(subject_ ? subject_->owner : std::nullopt);
  // "was close of GS above 200".
  if (words_.comes("be open/close of")) words_.skip(1);
  const size_t start = words_.index();
  // "close" and "open" are nouns too, so only their other forms are taken as verbs here.
  const bool is_noun = words_.comes("close/open") && !words_.comes("closed/closes/opened/opens") &&
                       !(words_.comes("closing/opening") && predicate_comes(1));
  if (!is_noun && is_in_clause_) skip_verbs(implied, verbs);
  if (words_.accept("it/they|there")) skip_verbs(implied, verbs);
  const bool names_price = !implied.is_stock || implied.has_traded;
  if (is_in_clause_ && predicate_comes() && !signed_measure_comes())
    return names_price ? implied : implied_subject();
  if (!names_price) return {};
  words_.go_back_to(start);
  verbs = {};
  if (!implied.has_traded) return {};
  skip_verbs(implied, verbs);
  return implied;
}

// "a negative return", where "negative" is no predicate.
bool Grammar::signed_measure_comes() {
  return words_.comes("positive/negative") && measure_comes(1);
}

// What follows the "has" of "AAPL has an RSI below 30", or "posted a negative return".
bool Grammar::possession_comes(bool has_verb) {
  return (has_verb || words_.comes("post/show/record/deliver")) &&
         (!predicate_comes() || signed_measure_comes()) && !amount_comes() &&
         !words_.comes("twice");
}

// What follows the subject, as in "has an RSI below 30 today".
Phrase Grammar::rest_of_clause(Phrase subject, Verbs verbs, size_t position) {
  const size_t before_verbs = words_.index();
  skip_verbs(subject, verbs);
  const bool has_verb = words_.index() != before_verbs;
  if (subject.is_stock && possession_comes(has_verb)) {
    words_.accept("post/show/record/deliver");
    const std::optional<Owner> owner = subject.owner;
    subject_ = subject;
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = quantity();
    if (!subject.owner) subject.owner = owner;
    skip_verbs(subject, verbs);
  }
  if (words_.comes("of") && (predicate_comes(1) || amount_comes(1))) words_.skip(1);
  const bool goes_on = predicate_comes() || (amount_comes() && is_in_clause_) ||
                       (has_verb && words_.comes("twice/half"));
  if (!goes_on) {
    words_.go_back_to(before_verbs);
    // A user's definition may be a condition by itself.
    const bool may_be_defined = subject.form == "{name}" || subject.form.starts_with("{text}(");
    subject.is_condition = is_in_clause_ && may_be_defined;
    return negated_if(verbs.is_negated && subject.is_condition, subject);
  }
  subject_ = subject;
  Phrase test = predicate_comes() ? predicate(subject) : comparison(subject, unspoken_sign());
  if (!question_.is_for_each || test.inputs.empty() || !test.tests_input)
    test.owner = subject.owner;
  test.position = position;
  if (verbs.time) test.time = verbs.time;
  return with_endings(std::move(test), verbs);
}

// "is 50" means exactly that, and "is twice its average" means at least that.
std::string_view Grammar::unspoken_sign() {
  if (amount_comes() && words_.last().stem == "be" && !words_.comes("x/time|% of", 1)) return "=";
  if (words_.comes("twice/half") || words_.comes("x/time/%/percent", 1)) return ">=";
  throw misunderstood(R"(a comparison, such as "above")");
}

// A subject that names no stock is of the one that the question is about, which may be in doubt.
Phrase Grammar::own_subject() {
  const bool is_its = words_.peek().article == Word::Article::kIts;
  const std::optional<Owner> before = subject_ ? subject_->owner : std::nullopt;
  Phrase subject = quantity();
  const bool is_owned =
      any_phrase(subject, [](const Phrase& part) { return part.owner.has_value(); });
  if (!before || is_owned || question_.is_for_each || question_.owners.empty() ||
      before == question_.owners.front())
    return subject;
  if (is_its || doubt_.prefers_second(subject.position,
                                      fmt::format("this may be of {} or of {}",
                                                  question_.owners.front().name, before->name)))
    subject.owner = before;
  return subject;
}

// "both GS and JPM closed down", or "KO, PEP or PG fell".
std::optional<Phrase> Grammar::accept_second_subject(const Phrase& first) {
  constexpr Pattern kLink = ", and/or?|and|or";
  if (!first.is_stock || !is_in_clause_) return {};
  std::vector<std::optional<Owner>> owners{first.owner};
  bool is_either = false;
  while (words_.comes(kLink) && names_.owner_comes(words_.match(kLink))) {
    words_.accept(kLink);
    is_either = words_.last().lower == "or";
    owners.push_back(accept_owner());
  }
  if (owners.size() == 1) return {};
  words_.accept("be? all/each");
  Phrase test = clause(stock());
  if (!test.is_condition) throw misunderstood("a comparison");
  const std::optional<Time> time = std::exchange(test.time, {});
  std::vector<Phrase> each(owners.size(), test);
  for (size_t i = 0; i < owners.size(); ++i) each[i].owner = owners[i];
  Phrase all = join_phrases(is_either ? "or" : "and", std::move(each));
  all.time = time;
  return all;
}

// "a negative return", "above average volume" or "a higher beta than MSFT".
std::optional<Phrase> Grammar::accept_adjective_test() {
  if (!is_in_clause_ ||
      !words_.comes("positive/negative/higher/lower/better/worse/greater/more/less") ||
      !measure_comes(1) || words_.match(measures()) > 1) {
    return {};
  }
  const std::string word = words_.take().lower;
  Phrase subject = quantity();
  if (!subject.owner && subject_) subject.owner = subject_->owner;
  const bool is_turned = is_in_list(word, "better worse") && subject.sense == Sense::kRisk;
  const std::string_view sign =
      is_in_list(word, "negative lower worse less") != is_turned ? "<" : ">";
  if (is_in_list(word, "positive negative")) return compared(subject, sign, make_number(0));
  if (const std::optional<Time> time = accept_time()) subject.time = time;
  expect("than");
  return compared(subject, sign, object_for(subject));
}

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
