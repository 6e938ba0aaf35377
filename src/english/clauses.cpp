// The grammar of conditions: clauses, their subjects, and the words that join and end them.
#include "mimsy/english/grammar.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

constexpr Pattern kHelpingVerb =
    "be|do|have|also|still|then|just|both|either|sit|running|remain|manage to";

Phrase in_exact_words(std::string text) {
  Phrase condition = make_condition("{text}");
  condition.text = std::move(text);
  return condition;
}

}  // namespace

Phrase Grammar::condition(std::optional<Phrase> subject) {
  const bool was_in_clause = std::exchange(is_in_clause_, true);
  Phrase found = formula(std::move(subject));
  is_in_clause_ = was_in_clause;
  if (found.is_condition) return found;
  throw misunderstood(R"(a comparison, such as "above" or "fell 5%")");
}

Phrase Grammar::formula(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const Phrase* compared = std::exchange(compared_, nullptr);
  std::vector<Phrase> choices{conjunction(std::move(subject))};
  while (choices.back().is_condition && words_.comes("or") && !words_.comes("or until")) {
    words_.skip(1);
    choices.push_back(conjunction({}));
    if (!choices.back().is_condition) throw misunderstood("a comparison");
  }
  compared_ = compared;
  return join_phrases("or", std::move(choices));
}

// Whether what comes is another clause, and not the rest of the question.
bool Grammar::clause_comes() {
  if (words_.at_end() ||
      words_.comes(";/,/dates/just/sort/order/rank/show/keep/give/list/limit/only/top/bottom/"
                   "group/which/what/how|in percent"))
    return false;
  const size_t start = words_.index();
  const bool is_time =
      accept_time(true).has_value() && (words_.at_end() || words_.comes(",/;/sort/order"));
  words_.go_back_to(start);
  return !is_time;
}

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
    const bool has_link = (is_in_clause_ && depth_ <= 1) || !words_.comes(",")
                              ? words_.accept(",? and/but/yet/while|,|when|with|that|whose")
                              : false;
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
    return in_exact_words(std::move(*dates));
  if (const std::optional<Time> time = accept_date_test(words_, catalog_.today())) {
    Phrase dates = in_exact_words(time->as_condition());
    dates.dates = time;
    return dates;
  }
  if (words_.accept("symbol/ticker =/is")) {
    Phrase symbol = in_exact_words("");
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
    Phrase symbols = in_exact_words("");
    symbols.names_stocks = true;
    return symbols;
  }
  const size_t link = words_.match("=|is not?|!=|<>", 1);
  const Word& value = words_.peek(1 + link);
  if (link == 0 || value.kind != Word::Kind::kString || words_.peek().kind != Word::Kind::kWord ||
      !language::find_label(catalog_.labels(), words_.peek().text)) {
    return {};
  }
  const bool is_not = link == 2 || words_.comes("!=|<>", 1);
  Phrase label = in_exact_words(fmt::format("{} is {}{}", words_.peek().lower, is_not ? "not " : "",
                                            language::mimsy_string(value.text)));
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
  std::tie(last.time, last.is_time_its_own) = std::pair(accept_time(), true);
  return make_condition(lacks ? "{1} is missing" : "{1} is not missing", {last});
}

// Takes the words between a subject and what is said of it, such as "did not close".
void Grammar::skip_verbs(Phrase& subject, Verbs& verbs) {
  while (true) {
    const bool names_price = subject.is_stock || subject.form == "{close}";
    if (words_.accept("not|no longer")) {
      verbs.is_negated = !verbs.is_negated;
    } else if (words_.accept("never")) {
      verbs.is_negated = !verbs.is_negated;
      verbs.is_ever = true;
    } else if (words_.accept("ever")) {
      verbs.is_ever = true;
    } else if (words_.accept("always|stay")) {
      verbs.is_always = true;
    } else if (words_.peek().is_year() && is_in_list(words_.last().stem, "close finish end") &&
               !verbs.time && (predicate_comes(1) || words_.comes("with", 1))) {
      // "finished 2008 higher" is said of the year, and "finished 2008 above 50" of its last day.
      verbs.time = accept_time(true);
      words_.accept("with");
      if (verbs.time && words_.comes(relations())) verbs.time->kind = Time::Kind::kEndOf;
    } else if (!verbs.time && !words_.comes("between") && (verbs.time = accept_time())) {
      continue;
    } else if (words_.comes("first/last|most recently") &&
               question_.asks == Question::Asks::kDays && !measure_comes(2)) {
      take_first_or_last(!words_.comes("first"));
      words_.accept("first/last|most recently");
    } else if (words_.comes("trade") && names_price) {
      subject.has_traded = words_.take().lower == "traded" && subject.is_stock;
    } else if (words_.comes("close/finish/end/settle day/session?") && !subject.is_stock &&
               words_.peek().lower != "closing") {
      words_.accept("close/finish/end/settle day/session?");
    } else if (subject.is_stock && words_.comes("close/finish/end/settle/open day/session?")) {
      subject.form = words_.comes("open") ? "{open}" : "{close}";
      subject.is_stock = false;
      words_.accept("close/finish/end/settle/open day/session?");
    } else if (words_.comes("go/get") && !words_.comes(movements()) &&
               !words_.comes(kHelpingVerb) &&
               !words_.comes("go back? above/below|go to/from/negative/positive")) {
      words_.skip(1);
    } else if (words_.comes("do better/worse/best") || !words_.accept(kHelpingVerb)) {
      return;
    }
  }
}

// The subject that a clause leaves out, as in "above 30 and below 70".
Phrase Grammar::implied_subject() {
  if (!subject_) return stock();
  const size_t relation =
      std::max({words_.match(relations()), words_.match("between|cross above/below/over/under?"),
                size_t{0}});
  const bool has_number = relation != 0 && amount_comes(relation) && !measure_comes(relation + 1) &&
                          !words_.comes("above/below/off/from", relation + 2);
  if (has_number ||
      (subject_->sort == Sort::kPrice && subject_->reach == Reach::kDay && relation != 0))
    return reused(*subject_);
  const bool may_be_same = subject_->reach == Reach::kWindow && subject_->sort == Sort::kPrice &&
                           words_.peek(relation).article != Word::Article::kIts && !event_comes();
  return may_be_same &&
                 doubt_.prefers_second(
                     words_.position(),
                     fmt::format("this may be said of the stock, or of its {}", subject_->name))
             ? *subject_
             : stock(subject_->owner);
}

Phrase Grammar::clause(std::optional<Phrase> subject) {
  const Nesting nesting(*this);
  const size_t position = words_.position();
  Verbs verbs;
  if (!subject) {
    if (words_.comes("not (") && words_.accept("not"))
      return make_condition("not {1}", {clause({})});
    if (std::optional<Phrase> test = accept_test_of_columns()) return std::move(*test);
    if (std::optional<Phrase> test = accept_test_for_data()) return std::move(*test);
    if (std::optional<Phrase> test =
            depth_ <= 2 && is_in_clause_ ? accept_exact_piece(true) : std::nullopt)
      return std::move(*test);
    Phrase implied = stock(subject_ ? subject_->owner : std::nullopt);
    // "was close of GS above 200".
    if (words_.comes("be open/close of")) words_.skip(1);
    const size_t start = words_.index();
    // "close" and "open" are nouns too, so only their other forms are taken as verbs here.
    const bool is_noun = words_.comes("close/open") &&
                         !words_.comes("closed/closes/opened/opens") &&
                         !(words_.comes("closing/opening") && predicate_comes(1));
    if (!is_noun && is_in_clause_) skip_verbs(implied, verbs);
    if (words_.accept("it/they|there")) skip_verbs(implied, verbs);
    if (is_in_clause_ && predicate_comes() &&
        words_.match("positive/negative") * (measure_comes(1) ? 1 : 0) == 0) {
      subject = implied.is_stock && !implied.has_traded ? implied_subject() : implied;
    } else if (!implied.is_stock || implied.has_traded) {
      words_.go_back_to(start);
      verbs = {};
      if (implied.has_traded) subject = implied;
      if (implied.has_traded) skip_verbs(*subject, verbs);
    }
  }
  if (!subject) {
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = own_subject();
    if (subject->is_condition)
      return verbs.is_negated ? make_condition("not {1}", {*subject}) : *subject;
    if (std::optional<Phrase> both = accept_second_subject(*subject)) return std::move(*both);
  }
  const size_t before_verbs = words_.index();
  skip_verbs(*subject, verbs);
  const bool has_verb = words_.index() != before_verbs;
  // "AAPL has an RSI below 30".
  if (subject->is_stock && (has_verb || words_.comes("post/show/record/deliver")) &&
      (!predicate_comes() || (words_.comes("positive/negative") && measure_comes(1))) &&
      !amount_comes() && !words_.comes("twice")) {
    words_.accept("post/show/record/deliver");
    const std::optional<Owner> owner = subject->owner;
    subject_ = subject;
    if (std::optional<Phrase> test = accept_adjective_test())
      return with_endings(std::move(*test), verbs);
    subject = quantity();
    if (!subject->owner) subject->owner = owner;
    skip_verbs(*subject, verbs);
  }
  if (words_.comes("of") && (predicate_comes(1) || amount_comes(1))) words_.skip(1);
  if (!predicate_comes() && !(amount_comes() && is_in_clause_) &&
      !(has_verb && words_.comes("twice/half"))) {
    words_.go_back_to(before_verbs);
    const bool may_be_defined = subject->form == "{name}" || subject->form.starts_with("{text}(");
    subject->is_condition = is_in_clause_ && may_be_defined;
    return verbs.is_negated && subject->is_condition ? make_condition("not {1}", {*subject})
                                                     : *subject;
  }
  subject_ = subject;
  const bool is_equality = !predicate_comes() && amount_comes() && words_.last().stem == "be" &&
                           !words_.comes("x/time", 1) && !words_.comes("% of", 1);
  const bool is_multiple = words_.comes("twice/half") || words_.comes("x/time/%/percent", 1);
  if (!predicate_comes() && !is_equality && !is_multiple)
    throw misunderstood(R"(a comparison, such as "above")");
  Phrase test =
      predicate_comes() ? predicate(*subject) : comparison(*subject, is_equality ? "=" : ">=");
  if (!question_.is_for_each || test.inputs.empty() || !test.tests_input)
    test.owner = subject->owner;
  test.position = position;
  if (verbs.time) test.time = verbs.time;
  return with_endings(std::move(test), verbs);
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
  if ((count.kind != Word::Kind::kNumber && !names_.is_argument(count)) || size == 0 ||
      !(is_each || is_straight || is_in_row ||
        (is_for && unit == "day" && words_.last(words_.index() - start).lower != "on"))) {
    words_.go_back_to(start);
    return false;
  }
  if (unit != "day") throw misunderstood_at(count, "A run is counted in days.");
  const bool is_cross = condition.form.find("crosses") != std::string::npos;
  const std::optional<Time> time = std::exchange(condition.time, {});
  Phrase days = make_fold("count", condition);
  days.length = {count.lower, "day"};
  days.name = "days";
  const std::optional<Owner> owner = condition.owner;
  condition = make_condition(is_cross && is_for ? "{1} > 0" : "{1} = {text}", {days});
  std::tie(condition.text, condition.time, condition.owner) = std::tie(count.lower, time, owner);
  return true;
}

// "every day", "in every year" or "at least 3 times".
bool Grammar::accept_frequency(Phrase& condition) {
  const size_t start = words_.index();
  const auto over_period = [&](std::string_view aggregate, std::string_view unit, std::string form,
                               std::vector<Phrase> more) {
    const std::optional<Time> time = std::exchange(condition.time, {});
    Phrase days = make_fold(aggregate, condition);
    days.unit = unit == "day" ? "" : unit;
    days.name = aggregate == "count" ? "days" : "share of days";
    more.insert(more.begin(), days);
    condition = make_condition(std::move(form), std::move(more));
    condition.tests_input = true;
    condition.time = time;
    return true;
  };
  if (words_.accept("in/on each/all of|in/on both") && (words_.peek().is_year() || time_comes()) &&
      !condition.time) {
    std::vector<Phrase> each;
    do {
      each.push_back(condition);
      each.back().time = accept_time(true);
      if (!each.back().time) throw misunderstood("a date");
    } while ((words_.peek(words_.match(", and?|and")).is_year() ||
              time_comes(words_.match(", and?|and"))) &&
             words_.accept(", and?|and"));
    condition = join_phrases("and", std::move(each));
    return true;
  }
  words_.go_back_to(start);
  if (words_.accept("on/in? every/each single?")) {
    const auto [unit, count] = unit_at(words_);
    words_.skip(count);
    if (count != 0) return over_period("share", unit, "{1} = 1", {});
  }
  words_.go_back_to(start);
  words_.accept("on");
  const Relation* relation = words_.accept(relations());
  const bool is_once = words_.comes("once/twice");
  const std::optional<int> times =
      is_once ? std::optional(words_.take().lower == "once" ? 1 : 2) : accept_count();
  const bool is_or_more = words_.accept("or more");
  if (times && (relation != nullptr || is_or_more) &&
      (is_once || words_.accept("time|separate/different? day/session")) &&
      !words_.comes("in row|ago|once")) {
    return over_period("count", "",
                       fmt::format("{{1}} {} {{2}}", relation != nullptr ? relation->sign : ">="),
                       {Amount{static_cast<double>(*times)}.as_phrase()});
  }
  words_.go_back_to(start);
  return false;
}

// What comes after a comparison and is said of its subject: "intraday", or a beta's benchmark.
bool Grammar::accept_for_subject(Phrase& condition) {
  std::vector<Phrase> inputs;
  for (const auto& input : condition.inputs) inputs.push_back(*input);
  Phrase& subject = inputs.front();
  if ((subject.is_stock || subject.has_traded) && inputs.size() == 2 && words_.accept("intraday")) {
    const bool is_above = condition.form.find_first_of(">") != std::string::npos ||
                          condition.form.find("above") != std::string::npos;
    subject.form = is_above ? "{high}" : "{low}";
    condition.form = is_above ? "{1} > {2}" : "{1} < {2}";
  } else if (!accept_benchmark(subject)) {
    return false;
  }
  condition = std::move(condition).with_inputs(std::move(inputs));
  return true;
}

Phrase Grammar::with_endings(Phrase condition, Verbs verbs) {
  while (true) {
    if (!words_.comes("at most once") && (accept_run(condition) || accept_frequency(condition))) {
      verbs.is_always = false;
      continue;
    }
    // "above 50 throughout 2017" is said of every day in it.
    if (!condition.is_movement &&
        (question_.asks == Question::Asks::kStocks || question_.attributes.empty()) &&
        question_.asks != Question::Asks::kDays &&
        words_.comes("throughout|for/in/during/over all of|for last/past") && time_comes())
      verbs.is_always = true;
    if (!time_comes() && words_.accept("again|at close|on closing basis|at any/some point/time|on? "
                                       "that/same day|in/during? that/same year/period"))
      continue;
    if (condition.tests_input && words_.comes("or more/greater/higher") &&
        condition.form == "{1} >= {2}")
      words_.skip(2);
    if (condition.form.find(" rsi ") != std::string::npos) words_.accept("on/by rsi");
    if (condition.tests_input && accept_for_subject(condition)) continue;
    if (words_.accept("for first time")) {
      take_first_or_last(false);
      continue;
    }
    const std::optional<Time> time = condition.time ? std::nullopt : accept_time();
    if (!time) break;
    condition.time = time;
  }
  if (verbs.is_ever && !condition.time && question_.asks != Question::Asks::kDays &&
      question_.times.empty())
    condition.time = Time{Time::Kind::kDates};
  const std::optional<Time> time = condition.time;
  if (verbs.is_always ||
      (verbs.is_ever && verbs.is_negated && question_.asks != Question::Asks::kDays)) {
    condition.time.reset();
    Phrase days = make_fold(verbs.is_always ? "share" : "count", condition);
    days.name = verbs.is_always ? "share of days" : "days";
    condition = make_condition(verbs.is_always ? "{1} = 1" : "{1} = 0", {days});
    condition.tests_input = true;
    if (!verbs.is_always) verbs.is_negated = false;
  }
  if (verbs.is_negated) {
    condition.time.reset();
    condition = make_condition("not {1}", {condition});
  }
  condition.time = time;
  return condition;
}

}  // namespace mimsy::english
