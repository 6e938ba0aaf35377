// The grammar of what a clause says of its subject. It tells which kind of predicate comes.
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

constexpr Pattern kReaches =
    "at|make|hit|set|reach|touch|print|post|put in|break out? to|go to|rise/fall to";

constexpr Pattern kOtherPredicate =
    "reclaim/regain/recapture|between|within|positive|negative|missing|double|triple|break|"
    "back above/below|outside upper/lower|turn/go/flip positive/negative|"
    "go/turn/flip from negative/positive";

}  // namespace

// Whether what comes can be said of a subject, as "above 50", "fell" or "at a new high" can.
bool Grammar::predicate_comes(size_t ahead) {
  if (words_.comes("lag (", ahead)) return false;
  const size_t of_measure = words_.match(measures(), ahead);
  const size_t of_movement = words_.match(movements(), ahead);
  const size_t of_ranking = words_.match(rankings(), ahead);
  if (time_comes(ahead) || (of_ranking != 0 && !words_.comes("than", ahead + of_ranking)))
    return false;
  if (of_movement != 0 && of_movement >= of_measure && !possessor_comes(ahead + of_movement))
    return true;
  if (reaching_comes(ahead) || words_.comes(relations(), ahead) || words_.comes(kCross, ahead) ||
      event_comes(ahead) || words_.comes(kOtherPredicate, ahead))
    return true;
  // "5% above" or "30 or less".
  return amount_comes(ahead) && words_.look_ahead(ahead, [&] {
    accept_amount();
    return words_.comes(kAway) || words_.comes(kOrMore) ||
           words_.comes("or less/fewer/lower/below|higher|lower");
  });
}

// The "of" in "the gain of AAPL", which makes a noun of the movement, as that in "a gain of 5%"
// does not.
bool Grammar::possessor_comes(size_t ahead) {
  return words_.comes("of", ahead) && !amount_comes(ahead + 1) &&
         !words_.comes(relations(), ahead + 1);
}

// "at a new high", "made a golden cross" or "touched 100".
bool Grammar::reaching_comes(size_t ahead) {
  const size_t count = words_.match(kReaches, ahead);
  if (count == 0) return false;
  if (extreme_comes(ahead + count) != 0 || event_comes(ahead + count) ||
      words_.comes("highest/lowest", ahead + count))
    return true;
  return words_.comes("hit/touch/reach", ahead) &&
         (amount_comes(ahead + 1) || measure_comes(ahead + 1));
}

// Predicates whose words do not mean what they do apart, such as "spiked to" or "made money".
std::optional<Phrase> Grammar::accept_idiom(const Phrase& subject) {
  if (std::optional<Phrase> test = accept_implied_crossing(subject)) return test;
  if (words_.comes("outside upper/lower")) {
    words_.skip(1);
    return comparison(subject, words_.comes("upper") ? ">" : "<");
  }
  if (words_.comes("back? above/below it") && object_ &&
      !measure_comes(words_.match("back? above/below it")) &&
      !words_.comes("back? above/below it be")) {
    words_.accept("back? above/below it");
    return compared(subject, words_.last(2).lower == "above" ? ">" : "<", *object_);
  }
  // "spiked to more than twice its average" says only where it got to.
  if (const size_t verb = words_.match(movements());
      verb != 0 && words_.comes("to", verb) && words_.comes(relations(), verb + 1)) {
    words_.skip(verb + 1);
    return comparison(subject, words_.accept(relations())->sign);
  }
  const auto [relation, count] = words_.find(relations());
  if (words_.comes("doubled/tripled", count)) {
    words_.skip(count);
    return multiplication(subject);
  }
  const bool has_count =
      relation != nullptr && words_.peek(count).is_number() && !words_.comes("%", count + 1);
  if (subject.is_stock && has_count && event_comes(count + 1)) {
    words_.skip(count);
    return count_of_events(subject, relation->sign);
  }
  if (words_.comes("make money")) return movement(subject, *words_.accept(movements()));
  return {};
}

// "turned positive", "reclaimed its 200 day" or "lost its 50 day average".
std::optional<Phrase> Grammar::accept_implied_crossing(const Phrase& subject) {
  if (words_.accept("turn/go/flip positive/negative|"
                    "go/turn/flip/cross from negative/positive to negative/positive")) {
    return test_of(subject, words_.last().lower == "positive" ? "crosses above" : "crosses below",
                   make_number(0));
  }
  if (words_.accept("reclaim/regain/recapture"))
    return test_of(subject, "crosses above", object_for(subject));
  if (words_.comes("lose") && words_.peek(1).article >= Word::Article::kThe && measure_comes(1) &&
      !words_.comes(superlatives(), 1)) {
    words_.skip(1);
    return test_of(subject, "crosses below", object_for(subject));
  }
  return {};
}

// What follows the relation in "more than 140 up days".
Phrase Grammar::count_of_events(const Phrase& subject, std::string_view sign) {
  const Phrase number = Amount{words_.take().number}.as_phrase();
  Phrase counted = event(subject);
  Phrase days = make_fold("count", counted);
  days.unit = counted.event_unit;
  days.time = counted.time;
  days.name = "days";
  return test_of(days, sign, number);
}

// All that a clause says of its subject, from the verb on.
Phrase Grammar::predicate(Phrase subject) {
  const Nesting nesting(*this);
  if (std::optional<Phrase> test = accept_idiom(subject)) return std::move(*test);
  if (words_.comes(kCross) || words_.comes("back above/below")) return crossing(subject);
  if (words_.comes(kReaches) && !words_.comes(relations())) return reaching(subject);
  if (words_.comes("break")) return crossing(subject);
  if (event_comes()) return event(subject);
  if (words_.accept("between")) {
    const Phrase low = object_for(subject);
    expect("and");
    return join_phrases(
        "and", {compared(subject, ">=", low), compared(subject, "<=", object_for(subject))});
  }
  if (words_.accept("within")) {
    const std::optional<Amount> amount = accept_amount();
    if (!amount) throw misunderstood("an amount, such as \"5%\"");
    expect("of/from");
    return moved_by(distance(subject, Side::kEither, amount->of), "<=", *amount, 0);
  }
  if (words_.accept("missing")) return make_condition("{1} is missing", {subject});
  if (words_.comes("positive/negative")) {
    const bool is_positive = words_.take().lower == "positive";
    if (subject.is_stock) return movement(subject, is_positive ? upward() : downward());
    return test_of(subject, is_positive ? ">" : "<", make_number(0));
  }
  if (words_.comes("double/triple") && !subject.is_stock && subject.sort != Sort::kPrice)
    return comparison(subject, ">=");
  if (words_.comes("double/triple")) return multiplication(subject);
  if (words_.match(relations()) >= std::max<size_t>(words_.match(movements()), 1))
    return comparison(std::move(subject), words_.accept(relations())->sign);
  if (const Movement* row = words_.accept(movements())) return movement(subject, *row);
  return amount_as_predicate(std::move(subject));
}

// "at a 52 week high", "made an inside day" or "touched its average".
Phrase Grammar::reaching(const Phrase& subject) {
  const bool is_at = words_.comes("at/hit/touch/reach");
  words_.accept(kReaches);
  if (extreme_comes() != 0 || words_.comes("highest/lowest")) return new_extreme(subject, !is_at);
  if (event_comes()) return event(subject);
  const Phrase level = object_for(subject);
  if (subject.is_stock) return make_condition("{low?} <= {1} and {high?} >= {1}", {level});
  if (subject.is_high_or_low())
    return test_of(subject, subject.form == "{high}" ? ">=" : "<=", level);
  return test_of(subject, "crosses", level);
}

// "30 or less", "5% or more above its average" or "2% higher".
Phrase Grammar::amount_as_predicate(Phrase subject) {
  const size_t start = words_.index();
  const std::optional<Amount> amount = accept_amount();
  if (!amount) throw misunderstood(R"(a comparison, such as "above" or "fell 5%")");
  const bool is_at_most = words_.accept("or less/fewer/lower/below");
  if (!is_at_most && !words_.accept(kOrMore)) {
    words_.go_back_to(start);
    return comparison(std::move(subject), ">=");
  }
  if (std::optional<Phrase> test = accept_distance(subject, is_at_most ? "<=" : ">=", *amount, 0))
    return std::move(*test);
  const bool is_worse = words_.last().lower == "worse" && amount->value < 0;
  return compared(std::move(subject), is_at_most || is_worse ? "<=" : ">=", amount->as_phrase());
}

}  // namespace mimsy::english
