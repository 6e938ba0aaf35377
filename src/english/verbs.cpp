// The grammar of the words between a subject and its predicate, such as "did not close".
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

constexpr Pattern kHelpingVerb =
    "be|do|have|also|still|then|just|both|either|sit|running|remain|spend|manage to";

constexpr Pattern kEndingVerb = "close/finish/end/settle day/session?";

}  // namespace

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

}  // namespace mimsy::english
