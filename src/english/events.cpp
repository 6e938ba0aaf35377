// The grammar of things that happen on a day: crossings, new highs, gaps and "down days".
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Of = Amount::Of;

}  // namespace

// "a new 52 week high" or "its highest level in a year", and how many words come before "high".
size_t Grammar::extreme_comes(size_t ahead) {
  size_t count = words_.match("new/fresh", ahead);
  count += std::max(match_length(ahead + count),
                    words_.match("all time|record|lifetime|ytd|yearly", ahead + count));
  if (words_.peek(ahead + count).is_year()) ++count;
  count += words_.match("closing|intraday", ahead + count);
  const bool has_word = words_.comes("high/low", ahead + count) ||
                        (count != 0 && words_.comes("close", ahead + count) &&
                         words_.comes("record", ahead + count - 1));
  return has_word ? count : 0;
}

// "a golden cross", "new highs" or "daily drops of 5%".
bool Grammar::event_comes(size_t ahead) {
  const size_t extreme = extreme_comes(ahead);
  if (words_.comes(events(), ahead) && !names_.series_at(ahead)) return true;
  if (extreme != 0)
    return words_.comes("new/fresh", ahead) || words_.peek(ahead + extreme).is_plural();
  if (const size_t daily = words_.match("daily|single/1 day", ahead); daily != 0 && is_in_clause_) {
    return words_.comes(movements(), ahead + daily) && words_.comes("of", ahead + daily + 1) &&
           !measure_comes(ahead + daily + 2) && !names_.owner_comes(ahead + daily + 2);
  }
  return words_.look_ahead(ahead, [&] { return read_movement_as_noun(); });
}

// "5% down days", "gap ups" or "3% drops".
bool Grammar::read_movement_as_noun() {
  const std::optional<Amount> amount = accept_amount();
  words_.accept("+/plus");
  const auto [row, count] = words_.find(movements());
  const size_t direction = std::max(count, words_.match("positive/negative/winning/losing/loss"));
  if (direction == 0 || (amount && amount->of != Of::kPercent)) return false;
  if (unit_comes(direction) && !time_comes(direction)) return true;
  if (words_.comes("ups/downs", direction - 1) || words_.comes("gaps")) return true;
  return amount && !words_.comes(kAway, direction) && !words_.comes("higher/lower");
}

// Takes what event_comes() has seen, and gives the condition that holds on its days.
Phrase Grammar::event(const Phrase& subject) {
  if (const Event* row = words_.accept(events())) {
    Phrase found = make_condition(std::string(row->form));
    found.position = subject.position;
    if (row->form.ends_with(" is up") || row->form.ends_with(" is down"))
      words_.accept("than yesterday|than day before|than previous/prior day");
    return found;
  }
  if (extreme_comes() != 0) return new_extreme(subject, true);
  words_.accept("daily|single/1 day");
  const std::optional<Amount> amount = accept_amount();
  words_.accept("+/plus");
  const Movement* row = words_.accept(movements());
  if (row == nullptr) row = words_.comes("positive/winning") ? &upward() : &downward();
  words_.accept("positive/negative/winning/losing/loss");
  const auto [unit, count] = unit_at(words_);
  words_.skip(count);
  Phrase found = movement(subject, *row, amount, count == 0 || unit == "day");
  if (unit != "day") found.event_unit = unit;
  return found;
}

// "crossed above its average", "broke its 52 week high" or "fell back below 30".
Phrase Grammar::crossing(const Phrase& subject) {
  const size_t count =
      std::max<size_t>(words_.match(kCross), words_.match("break|back above/below"));
  const bool is_plain = words_.comes("cross");
  const bool is_break = words_.comes("break");
  words_.skip(count);
  const bool is_up = is_plain ? words_.accept("back? above/over|up through/above/over")
                              : is_in_list(words_.last().lower, "above over");
  const bool is_down = is_plain
                           ? words_.accept("back? below/under/beneath|down through/below/under")
                           : is_in_list(words_.last().lower, "below under");
  Phrase object = object_for(subject);
  if (is_extreme(object) && !(object.fold == "max" ? is_down : is_up)) {
    const std::string_view sign = object.fold == "max" ? ">" : "<";
    if (is_break || !is_plain) return compared(subject, sign, std::move(object));
    object = ago(std::move(object), {"1", "day"});
  }
  // "breaks below the prior 55 day low" has already left the day itself out.
  if (is_break && object.inputs.size() == 1 && is_extreme(object.input()) && (is_up || is_down))
    return test_of(subject, is_up ? ">" : "<", std::move(object));
  if (is_up) return test_of(subject, "crosses above", std::move(object));
  return test_of(subject, is_down ? "crosses below" : "crosses", std::move(object));
}

// What is at a high is compared with its own earlier days.
Phrase Grammar::new_extreme(const Phrase& subject, bool is_strict) {
  const size_t position = words_.position();
  is_strict |= words_.accept("new/fresh");
  std::optional<Length> length = accept_length();
  std::optional<Time> period =
      length || words_.comes("highest/lowest") ? std::nullopt : accept_time(true);
  if (words_.accept("yearly")) length = {"52", "week"};
  bool has_reach = length || period || words_.accept("all time|record|lifetime");
  const bool is_of_closes =
      words_.accept("closing") || words_.comes("high/low/highest/lowest close|close");
  words_.accept("intraday");
  const bool is_high = !words_.comes("low/lowest");
  words_.skip(1);
  words_.accept("level|close price?|price|point");
  const std::string_view intraday = is_high ? "{high?}" : "{low?}";
  Phrase series = price_of(subject, is_of_closes ? "{close}" : intraday);
  if (period)
    series = make_phrase("if {1} then {2}", {make_exact_condition(period->as_condition()), series});
  Phrase extreme = make_fold(is_high ? "max" : "min", series, Reach::kSoFar);
  extreme.length = length;
  const ScopedValue comparing(compared_, &subject);
  has_reach = has_reach || words_.accept("ever") || accept_window(extreme);
  if (!has_reach && doubt_.prefers_second(position, "it may be that of all time, or of 52 weeks"))
    extreme.length = {"52", "week"};
  extreme.is_running = true;
  const bool is_earlier = extreme.fold.empty();
  const std::string_view above = is_strict ? ">" : ">=";
  return test_of(series, is_high ? above : mirrored_sign(above),
                 is_earlier ? extreme : ago(extreme, {"1", "day"}));
}

}  // namespace mimsy::english
