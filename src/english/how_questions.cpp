// The grammar of questions that begin with "how", such as "how far did it fall".
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

// "how far is it from its average" wants the sign, which a test such as "within 5%" does not.
Phrase with_sign(Phrase gap) {
  constexpr std::string_view kOpening = "abs(";
  if (gap.form.starts_with(kOpening))
    gap.form = gap.form.substr(kOpening.size(), gap.form.size() - kOpening.size() - 1);
  return gap;
}

}  // namespace

// "how much did it fall", "how far is it above", "how has it done", "how volatile was it".
bool Grammar::accept_how() {
  return words_.attempt([&] {
    words_.accept("by");
    if (!words_.accept("how|what percent/percentage")) return false;
    if (words_.accept("big/large/wide be")) {
      values();
      return true;
    }
    std::optional<Phrase> asked = read_after_how();
    if (asked) question_.attributes.push_back({std::move(*asked)});
    return asked.has_value();
  });
}

// "volatile was AAPL", "high did it go" or "many points did it lose".
std::optional<Phrase> Grammar::read_after_how() {
  if (words_.accept("volatile")) return with_suffixes(measure_of_subject("volatility"));
  if (words_.accept("correlated")) return with_suffixes(measure_of_subject("correlation"));
  if (words_.accept("many share of?")) return with_suffixes(measure_of_subject("volume"));
  if (words_.comes("high/low")) return how_high_or_low();
  if (words_.comes("well? do/be/have")) {
    words_.accept("well");
    return with_suffixes(measure_of_subject("return"));
  }
  const bool is_percent = words_.last().lower != "how" || words_.accept("many percent/%");
  const bool is_amount = !is_percent && words_.accept("many point/dollar");
  if (!(is_percent || is_amount || words_.accept("much/far")) || words_.comes("of")) return {};
  return how_far(is_amount, is_percent);
}

// The "has AAPL been" of "how volatile has AAPL been".
Phrase Grammar::measure_of_subject(std::string_view measure) {
  words_.accept("do/be/have");
  Phrase phrase = make_measure(measure);
  phrase.owner = accept_owner();
  if (phrase.has_second_input()) {
    if (words_.accept("and")) read_benchmark(phrase);
  } else if (phrase.owner && accept_list_of_stocks(*phrase.owner)) {
    phrase.owner.reset();
  }
  words_.accept("be? do/perform/fare|be|get|go|trade|change hand");
  return phrase;
}

// "high did AAPL trade", or "low did its RSI get".
Phrase Grammar::how_high_or_low() {
  const bool is_high = words_.take().lower == "high";
  const bool names_measure = words_.comes("do/have") && measure_comes(1 + names_.match_owner(1)) &&
                             !words_.comes("trade", 1 + names_.match_owner(1));
  if (!names_measure) return measure_of_subject(is_high ? "high" : "low");
  words_.skip(1);
  Phrase extreme = make_fold(is_high ? "max" : "min", quantity());
  words_.accept("get/go");
  return extreme;
}

// What follows "how much" or "how far": "did AAPL fall", or "is it above its average".
Phrase Grammar::how_far(bool is_amount, bool is_percent) {
  const Amount::Of of =
      is_amount || has_ahead("in dollar/point") ? Amount::Of::kMoney : Amount::Of::kPercent;
  const auto scaled = [&](Phrase phrase) {
    return is_percent ? in_percent(std::move(phrase)) : phrase;
  };
  const bool has_direction = words_.accept("up/down");
  // "how far above its average is AAPL" names the stock last.
  if (const std::optional<Side> side = accept_side()) {
    Phrase gap = with_sign(distance(stock(), *side, of));
    words_.accept("be/do/have");
    gap.owner = accept_owner();
    words_.accept("trade/close/sit");
    return scaled(std::move(gap));
  }
  if (words_.comes("volume")) return with_suffixes(make_measure(*words_.accept(measures())));
  words_.accept("be/do/have");
  Phrase subject = subject_of_verb();
  if (subject.reach == Reach::kChange) return subject;
  return scaled(distance_or_change(subject, of, has_direction));
}

// A quantity that a verb will follow, so that in "AAPL gain", "gain" is no measure.
Phrase Grammar::subject_of_verb() {
  const ScopedValue in_clause(is_in_clause_, true);
  return quantity();
}

// What follows the subject of "how far": "fall in 2008", or "recovered from its low".
Phrase Grammar::distance_or_change(const Phrase& subject, Amount::Of of, bool has_direction) {
  words_.accept("be/trade/sit");
  words_.accept("stretched/extended");
  const Movement* row = words_.accept(movements());
  const bool has_bounced = row == nullptr && words_.accept("recover|come");
  if (row == nullptr || row->measure == "pcmove") {
    const int direction = row != nullptr ? row->direction : 0;
    if (const std::optional<Side> side = accept_side())
      return with_sign(distance(subject, side_after_movement(*side, direction), of));
  }
  if (has_bounced || (row == nullptr && !has_direction))
    throw misunderstood(R"(a word such as "gain", "fall", "above" or "below")");
  Phrase change = moved(subject, row != nullptr ? *row : upward(), of);
  if (row != nullptr && row->measure == "excess" && row->direction < 0)
    std::swap(change.inputs[0], change.inputs[1]);
  words_.accept("by");
  return with_suffixes(std::move(change));
}

}  // namespace mimsy::english
