// The grammar of what follows a measure, and among those parts, its window, its time and its
// offset.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

std::string_view form_since_event(const Phrase& change) {
  if (change.is("move")) return "the move of {1} since the event";
  if (change.sort == Sort::kPercentage) return "the pcmove of {1} since the event";
  return "the pcmove of {total_return} since the event / 100";
}

}  // namespace

// All that follows a measure, as in "of AAPL over 20 days, in percent".
Phrase Grammar::with_suffixes(Phrase phrase) {
  while (accept_arguments(phrase) || accept_across(phrase) || accept_window(phrase) ||
         accept_own_time(phrase) || accept_scale(phrase) || accept_benchmark(phrase) ||
         accept_input(phrase) || accept_offset(phrase)) {
  }
  if (!phrase.length) phrase.length = phrase.usual_length;
  if (phrase.is_latest && !phrase.time) {
    phrase.time = Time{Time::Kind::kLatest};
    phrase.is_latest = false;
  }
  return phrase;
}

// "(20 day)", "over 20 days" or "of the previous 20 days".
bool Grammar::accept_window(Phrase& phrase) {
  if (phrase.reach == Reach::kDay || phrase.length) return false;
  const size_t start = words_.index();
  const bool is_bracketed = words_.accept("(");
  const bool is_aside = !is_bracketed && words_.comes(",") && phrase.reach == Reach::kWindow &&
                        words_.comes(",", match_length(1) + 1);
  if (!is_bracketed && !words_.accept("over/in/of/for/across") && !(is_aside && words_.accept(",")))
    return false;
  const bool is_earlier = words_.accept("previous/prior/preceding");
  const bool is_ahead = !is_earlier && words_.accept("next/following");
  // In a comparison, "of the last 20 days" moves on with the day.
  if (compared_ != nullptr && !compared_->takes_period()) words_.accept("last/past/trailing");
  const std::optional<Length> length =
      accept_length_or_unit(is_ahead || words_.peek().article == Word::Article::kA);
  if (!length || (is_bracketed && !words_.accept(")"))) {
    words_.go_back_to(start);
    return false;
  }
  phrase.length = length;
  phrase.looks_ahead = is_ahead || (words_.comes("after|following") && !time_comes());
  if (is_earlier) phrase = ago(std::move(phrase), {"1", "day"});
  return true;
}

// A time at the end of a sentence is the whole question's, so only some phrases take one.
bool Grammar::accept_own_time(Phrase& phrase) {
  if (phrase.time) return false;
  const size_t start = words_.index();
  const std::optional<Time> time = accept_time(!is_in_clause_ && phrase.reach != Reach::kWindow);
  if (!time) return false;
  if (phrase.is_latest && time->is_period()) {
    // "the last close of 2017".
    phrase.is_latest = false;
    phrase = make_fold("last", phrase);
    phrase.owner = phrase.input().owner;
  }
  const bool has_more =
      words_.comes("+/-/*/minus/plus|divided by") || words_.peek().text == "/" ||
      (is_in_clause_ && compared_ == nullptr && (predicate_comes() || words_.comes("be")));
  const bool is_taken = compared_ != nullptr ? give_time_to_object(phrase, *time, has_more)
                                             : give_time_to_subject(phrase, *time, has_more);
  if (!is_taken) words_.go_back_to(start);
  return is_taken;
}

// "the return in 2017" has the time, but "the close in 2017" leaves it to the question.
// `has_more` says that arithmetic or a predicate follows the time.
bool Grammar::give_time_to_subject(Phrase& phrase, const Time& time, bool has_more) const {
  const bool is_inside_fold = !is_in_clause_ && !is_outermost() && time.is_period();
  if (!has_more && !phrase.takes_period() && !is_inside_fold && !phrase.is_latest) return false;
  phrase.time = time;
  phrase.is_time_its_own = is_in_clause_ && has_more && phrase.takes_period() && time.is_period();
  return true;
}

// "above its high in 2017" may date the high, or the days that are above it.
bool Grammar::give_time_to_object(Phrase& phrase, const Time& time, bool has_more) {
  const Phrase& subject = *compared_;
  const bool is_same = subject.form == phrase.form && subject.length == phrase.length &&
                       subject.text == phrase.text &&
                       (!phrase.owner || phrase.owner == subject.owner);
  const bool is_figure = phrase.takes_period() && time.is_period();
  const bool has_no_time_to_share =
      subject.time || (!subject.takes_period() && phrase.reach != Reach::kChange);
  if (!has_more && !is_same && !(is_figure && has_no_time_to_share)) return false;
  phrase.time = time;
  const bool is_surely_its_own = is_same || subject.time || !question_.times.empty() ||
                                 time_comes() || !is_figure || phrase.reach == Reach::kSoFar;
  phrase.is_time_its_own =
      is_surely_its_own ||
      !doubt_.prefers_second(
          phrase.position,
          "the period may be that of the figure, or of the days that are compared with it");
  return true;
}

// Where a phrase is measured from: "from its high", "on the day" or "since the event".
bool Grammar::accept_offset(Phrase& phrase) {
  if (words_.accept("in/during/over/for? that/same year/period/month/quarter|of "
                    "month/year/week/quarter/day for/in")) {
    if (is_in_list(words_.last().lower, "for in") && words_.last(3).lower == "of")
      words_.go_back_to(words_.index() - 1);
    return true;
  }
  if (phrase.may_be_of_a_day && words_.comes("from/off") && !time_comes() &&
      words_.accept("from/off")) {
    const std::optional<Time> time = phrase.is_latest ? Time{Time::Kind::kLatest} : phrase.time;
    phrase = distance(stock(phrase.owner), Side::kBelow, Amount::Of::kPercent);
    phrase.time = time;
    return true;
  }
  if (phrase.reach == Reach::kChange && !phrase.length && words_.comes("on/for day", 0) &&
      words_.peek(1).lower == "day" && !words_.comes("of", 2)) {
    phrase.length = {"1", "day"};
    return words_.accept("on/for day");
  }
  if (words_.accept("or until delisted")) {
    phrase.form += " or until delisted";
    return true;
  }
  if (phrase.reach == Reach::kChange && words_.accept("since event")) {
    phrase.form = form_since_event(phrase);
    phrase.reach = Reach::kDay;
    return true;
  }
  return words_.attempt([&] { return read_ago(phrase); });
}

// "5 days ago", "a year later", or in an object, "of the previous day".
bool Grammar::read_ago(Phrase& phrase) {
  if (compared_ != nullptr &&
      words_.accept("of/on/from? previous/prior trading? day/session|of/on/from? day "
                    "before|of/from? yesterday")) {
    phrase = ago(std::move(phrase), {"1", "day"});
    return true;
  }
  words_.accept("from/of");
  const std::optional<Length> length =
      accept_length_or_unit(words_.peek().article == Word::Article::kA);
  if (!length || !words_.comes("ago/earlier/later")) return false;
  if (!phrase.length) phrase.length = phrase.usual_length;
  phrase = ago(std::move(phrase), *length);
  if (words_.take().lower == "later") phrase.form.replace(phrase.form.size() - 3, 3, "later");
  return true;
}

}  // namespace mimsy::english
