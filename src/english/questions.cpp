// The grammar of a whole question or definition. It tells which kind of question is asked.
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

using Asks = Question::Asks;

// How many words ahead the grammar looks for one that changes what comes first.
constexpr size_t kFurthest = 30;

constexpr Pattern kRequest =
    "can/could/would you please?|please|give/show/tell/get/find me/us|give|get|find out?|"
    "list out?|display|fetch|calculate|compute|compare|i want/need to? know/see?|"
    "i 'd like to? know/see?|scan/screen for?|be there|pull up?|look up|filter to/for?|flag|"
    "identify|distinct";

// The exact language's verb for "show", "plot" and the like.
std::string_view exact_verb(std::string_view stem) {
  if (stem == "summarize") return "summarize";
  return stem == "select" || stem == "show" ? "select" : "graph";
}

// Takes the dates and the symbols out of a condition, since they are the whole question's.
void take_columns(const Phrase& condition, Question& question) {
  if (condition.dates) return question.times.push_back(*condition.dates);
  if (condition.names_stocks) return;
  if (condition.text == "and" && !condition.inputs.empty() && !condition.time && !condition.owner) {
    for (const auto& input : condition.inputs) take_columns(*input, question);
    return;
  }
  if (any_phrase(condition, [](const Phrase& part) { return part.names_stocks; })) {
    throw Error(sqlstate::kUnsupported, R"(a test of the symbol can be joined only by "and")")
        .with_hint("Write symbol in ('A', 'B').")
        .at(condition.position);
  }
  question.conditions.push_back(condition);
}

}  // namespace

Question Grammar::question() {
  while (!words_.at_end() && !words_.comes(";|replacing")) {
    if (accept_modifier()) continue;
    if (has_head_) throw misunderstood();
    if (!words_.comes("show me/us") && words_.comes("select/show/graph/plot/chart/summarize") &&
        question_.verb.empty()) {
      question_.verb = exact_verb(words_.take().stem);
      words_.accept("distinct|of");
    } else if (words_.comes("show me/us") && words_.accept(kRequest)) {
      is_shown_ = true;
    } else if (words_.comes("return date/day/close/symbol") &&
               words_.peek(1).article != Word::Article::kNone) {
      words_.skip(1);
    } else if (!words_.accept(kRequest)) {
      head();
      has_head_ = true;
    }
  }
  if (!has_head_) throw misunderstood("a question");
  for (const Phrase& condition : std::exchange(question_.conditions, {}))
    take_columns(condition, question_);
  return std::move(question_);
}

Phrase Grammar::definition(std::span<const std::string> arguments) {
  for (const std::string& name : arguments) names_.add_argument(name);
  question_.is_for_each = has_head_ = is_lone_formula_ = true;
  is_in_clause_ = event_comes() || (predicate_comes() && !words_.comes(measures()));
  Phrase body = formula();
  if (!words_.at_end() && !words_.comes(";")) throw misunderstood();
  return body;
}

Phrase Grammar::daily_formula(std::span<const std::string> arguments, bool is_condition) {
  for (const std::string& name : arguments) names_.add_argument(name);
  question_.is_for_each = has_head_ = is_lone_formula_ = true;
  question_.asks = Question::Asks::kDays;
  Phrase body = is_condition ? condition() : quantity();
  if (!words_.at_end()) throw misunderstood();
  // "for the first time" and the like order a question's rows, and a formula has none.
  if (question_.limit || !question_.times.empty() || !question_.unit.empty() ||
      !question_.stocks.empty())
    throw Error(sqlstate::kSyntax, "this does not say what holds of a stock on each day").at(0);
  return body;
}

// The part of a question that says what is asked for.
void Grammar::head() {
  if (!question_.verb.empty() && words_.comes("top") &&
      (words_.comes("symbol/ticker/date ,/from/where/order|*", 2) || has_ahead("order by"))) {
    words_.skip(1);
    question_.limit = accept_count();
  }
  if (words_.comes("do/be/have any/anything/anyone") && !event_comes(2)) words_.skip(1);
  if (accept_investment() || accept_holding() || accept_stocks() || accept_how()) return;
  if (accept_place()) return value_in_place();
  words_.accept("group");
  const size_t start = words_.index();
  const bool is_what = words_.accept("what/where be/do/have");
  if (is_what && accept_place()) return value_in_place();
  // "what did it close at" and "what was its worst day".
  if (is_what &&
      (accept_stocks() ||
       ((words_.peek().article != Word::Article::kNone || names_.owner_comes()) && accept_days())))
    return;
  if (!is_what && (accept_days() || accept_yes_or_no())) return;
  if (words_.index() == start &&
      !words_.comes("what? share/fraction/proportion/percent/percentage/pct/% of"))
    words_.accept("what");
  if (is_what && words_.comes("do/perform/fare", names_.match_owner()) && names_.owner_comes()) {
    Phrase done = make_measure("return");
    done.owner = accept_owner();
    words_.skip(1);
    return question_.attributes.push_back({with_suffixes(std::move(done))});
  }
  if (is_what) is_shown_ = false;
  question_.wants_one = is_what;
  is_where_it_ended_ = is_what && words_.last().stem == "do";
  values();
}

// "the second highest close of GS" is on one of the ranked days.
void Grammar::value_in_place() {
  if (accept_stocks() || accept_ranked_days()) return;
  question_.asks = Asks::kDays;
  wanted_ = 1;
  if (!accept_ranking()) throw misunderstood();
}

bool Grammar::has_owner_ahead() {
  for (size_t ahead = 0; ahead < kFurthest; ++ahead) {
    if (names_.owner_comes(ahead)) return true;
  }
  return false;
}

bool Grammar::has_ahead(const Pattern& pattern) const {
  for (size_t ahead = 0; ahead < kFurthest; ++ahead) {
    if (words_.comes(pattern, ahead)) return true;
  }
  return false;
}

// The answer is 1 for yes, and 0 for no.
bool Grammar::accept_yes_or_no() {
  if (!words_.comes("be/do/have")) return false;
  Phrase test = condition();
  Phrase about;
  take_dates_from(test, about);
  if (about.time && about.time->is_period() && !any_phrase(test, &Phrase::takes_period))
    test = make_condition("{1} > 0", {make_fold("count", test)});
  if (about.time) question_.times.push_back(*about.time);
  question_.attributes.push_back({std::move(test)});
  return true;
}

}  // namespace mimsy::english
