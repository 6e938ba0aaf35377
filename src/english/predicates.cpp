// The grammar of what a clause says of its subject.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Of = Amount::Of;

constexpr Pattern kReaches =
    "at|make|hit|set|reach|touch|print|post|put in|break out? to|go to|rise/fall to";

constexpr Pattern kOtherPredicate =
    "reclaim/regain/recapture|between|within|positive|negative|missing|double|triple|break|"
    "back above/below|outside upper/lower|turn/go/flip positive/negative|"
    "go/turn/flip from negative/positive";

constexpr Pattern kEitherWay = "either way/direction|in either direction|up or down";

// "20% off its high" is below it, and "20% off its low" is above.
Side side_away_from(const Phrase& object) {
  if (object.fold == "min") return Side::kAbove;
  return object.fold == "max" ? Side::kBelow : Side::kEither;
}

// How far the subject lies on that side of the object, as a difference or else as a fraction.
Phrase make_distance(Phrase subject, Side side, Phrase object, bool is_difference) {
  std::string form = is_difference ? "abs({1} - {2})" : "abs({1} / {2} - 1)";
  std::string name = "distance";
  if (side == Side::kBelow) {
    form = is_difference ? "{2} - {1}" : "1 - {1} / {2}";
    name += " below";
  } else if (side == Side::kAbove) {
    form = is_difference ? "{1} - {2}" : "{1} / {2} - 1";
    name += " above";
  }
  const Sort of_difference = is_proportion(subject) ? subject.sort : Sort::kPriceChange;
  Phrase gap = make_phrase(std::move(form), {std::move(subject), std::move(object)});
  gap.sort = is_difference ? of_difference : Sort::kFraction;
  gap.name = std::move(name);
  return gap;
}

}  // namespace

Phrase test_of(Phrase subject, std::string_view sign, Phrase object) {
  Phrase test =
      make_condition(fmt::format("{{1}} {} {{2}}", sign), {std::move(subject), std::move(object)});
  test.tests_input = true;
  return test;
}

std::string_view mirrored_sign(std::string_view sign) {
  if (sign == ">") return "<";
  if (sign == "<") return ">";
  if (sign == ">=") return "<=";
  return sign == "<=" ? ">=" : sign;
}

// To be "up less than 5%" is still to be up.
Phrase moved_by(const Phrase& change, std::string_view sign, const Amount& amount, int direction) {
  Phrase test = test_of(change, direction < 0 ? mirrored_sign(sign) : sign,
                        amount.as_phrase(direction < 0 ? -1 : 1));
  if (sign.starts_with('<') && direction != 0)
    test.form += direction > 0 ? " and {1} > 0" : " and {1} < 0";
  return test;
}

bool is_proportion(const Phrase& phrase) {
  return phrase.sort == Sort::kFraction || phrase.sort == Sort::kPercentage;
}

Phrase price_of(const Phrase& subject, std::string_view form) {
  Phrase price = subject;
  if (subject.is_stock) price.form = form;
  price.is_stock = false;
  return price;
}

Side side_after_movement(Side side, int direction) {
  if (side != Side::kAway || direction == 0) return side;
  return direction > 0 ? Side::kAbove : Side::kBelow;
}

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
  if (const size_t daily = words_.match("daily|single/1 day", ahead); daily != 0 && is_in_clause_)
    return words_.comes(movements(), ahead + daily) && words_.comes("of", ahead + daily + 1) &&
           !measure_comes(ahead + daily + 2) && !names_.owner_comes(ahead + daily + 2);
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

bool Grammar::predicate_comes(size_t ahead) {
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

// What the subject is compared with, as in "its 50 day average" or "the S&P".
Phrase Grammar::object_for(const Phrase& subject) {
  const ScopedValue comparing(compared_, &subject);
  const ScopedValue in_clause(is_in_clause_, true);
  Phrase object = quantity(accept_subject_again(subject));
  // "a higher return than the S&P" is than the S&P's return.
  if (object.is_stock && subject.sort != Sort::kPrice) {
    const std::optional<Owner> owner = object.owner;
    object = subject;
    object.owner = owner;
    if (!object.inputs.empty() && object.input().owner) {
      Phrase input = object.input();
      input.owner.reset();
      object.inputs.front() = std::make_shared<Phrase>(std::move(input));
    }
  }
  object_ = object;
  return object;
}

// An object that is made from the subject: "yesterday", "its signal line" or "a year ago".
std::optional<Phrase> Grammar::accept_subject_again(const Phrase& subject) {
  if (words_.accept("day before|yesterday")) {
    if (!words_.last().is_possessive && !measure_comes(0)) return ago(subject, {"1", "day"});
    words_.go_back_to(words_.index() - 1);
    return {};
  }
  if (words_.comes("signal line?") && subject.is("macd")) {
    Phrase signal = make_measure(*words_.accept(measures())).with_inputs({subject.input()});
    signal.owner = subject.owner;
    signal.unit = subject.unit;
    return signal;
  }
  if (words_.comes("in/on/at/during") && time_comes()) {
    // "lower than in May 2018".
    Phrase then = subject;
    then.time = accept_time();
    then.is_time_its_own = true;
    return then;
  }
  if (words_.accept("where/what? it/they be?") && !measure_comes(0)) return with_suffixes(subject);
  if (words_.comes("ago/earlier", length_comes() ? match_length() : match_unit()))
    return with_suffixes(subject);
  return {};
}

// Compares two phrases, once a number has been put into the subject's units.
Phrase Grammar::compared(Phrase subject, std::string_view sign, Phrase object) {
  if (object.number && subject.number)
    throw Error(sqlstate::kSyntax, "this compares two numbers").at(subject.position);
  if (object.number) {
    if (object.sort == Sort::kVolume && subject.sort == Sort::kPrice) subject.form = "{volume}";
    if (object.sort == Sort::kPercentage && subject.sort == Sort::kPriceChange)
      subject = in_percent(std::move(subject));
    if (object.sort == Sort::kOther && subject.sort == Sort::kFraction &&
        std::abs(*object.number) >= 2 &&
        !doubt_.prefers_second(object.position,
                               fmt::format("{} is a fraction, so {} may be meant in percent",
                                           subject.name, object.text))) {
      object.text += "%";
    }
    // "a loss of more than 5%" is a change below -5%.
    if (subject.sense == Sense::kLoss && *object.number > 0) {
      object.text.insert(0, "-");
      sign = mirrored_sign(sign);
    }
    // A drawdown is never negative, though many people write one so.
    if (subject.sense == Sense::kRisk && *object.number < 0)
      subject = make_phrase("-1 * {1}", {subject});
  }
  // Nothing is above a max that includes it.
  const bool is_beyond = sign.starts_with(object.fold == "max" ? '>' : '<');
  if (is_extreme(object) && is_beyond && subject.reach == Reach::kDay)
    object = ago(std::move(object), {"1", "day"});
  return test_of(std::move(subject), sign, std::move(object));
}

// How far the subject is from what follows "above", "below" or "off".
Phrase Grammar::distance(const Phrase& subject, Side side, Amount::Of of) {
  const size_t position = words_.position();
  const bool is_its = words_.peek().article == Word::Article::kIts;
  Phrase object = object_for(subject);
  if (is_its && object.is_high_or_low()) {
    const bool is_of_year =
        doubt_.prefers_second(position, "it may be that of all time, or of 52 weeks");
    object.form.insert(object.form.size() - 1, "?");
    object = make_fold(object.name == "high" ? "max" : "min", object, Reach::kSoFar);
    if (is_of_year) object.length = {"52", "week"};
  }
  if (side == Side::kAway) side = side_away_from(object);
  const bool is_difference =
      of == Of::kMoney || of == Of::kPercentagePoints || of == Of::kPlain || is_proportion(subject);
  Phrase gap = make_distance(price_of(subject, "{close}"), side, std::move(object), is_difference);
  gap.owner = question_.is_for_each ? std::nullopt : subject.owner;
  return gap;
}

// "over 5 days" and "over a week" say how long, but "over its 50 day" names an average.
bool Grammar::window_comes() {
  const size_t length = std::max(match_length(1), match_unit(1));
  return words_.comes("over") && length != 0 && words_.peek(1).article <= Word::Article::kA &&
         !measure_comes(1 + length) && !words_.comes("high/low", 1 + length);
}

// "above", "lower than" or "off".
std::optional<Side> Grammar::accept_side() {
  if (time_comes() || window_comes() || !words_.comes(kAway)) return {};
  Side side = Side::kBelow;
  if (words_.comes("above/over/higher/more/greater")) side = Side::kAbove;
  if (words_.comes("off/from/away")) side = Side::kAway;
  words_.accept(kAway);
  return side;
}

// What follows the amount in "5% above its average".
std::optional<Phrase> Grammar::accept_distance(const Phrase& subject, std::string_view sign,
                                               const Amount& amount, int direction) {
  const std::optional<Side> side = accept_side();
  if (!side) return {};
  const Phrase gap = distance(subject, side_after_movement(*side, direction), amount.of);
  return moved_by(gap, sign, amount, gap.form.starts_with("abs") ? 0 : 1);
}

// What follows a relation such as "more than": "100", "5% above its average" or "2% higher".
Phrase Grammar::comparison(Phrase subject, std::string_view sign) {
  const size_t start = words_.index();
  // A worse drawdown or loss is a greater one, unless it is written with a minus.
  if (subject.sense != Sense::kGain && is_in_list(words_.last(2).lower, "better worse") &&
      (amount_comes() ? !words_.comes("-") : subject.sense == Sense::kRisk)) {
    sign = mirrored_sign(sign);
  }
  if (const std::optional<Amount> amount = accept_amount()) {
    if (std::optional<Phrase> test = accept_distance(subject, sign, *amount, 0))
      return std::move(*test);
    if (const auto [row, count] = words_.find(movements());
        words_.comes("higher/lower/up/down") && amount->of != Of::kPlain) {
      words_.skip(count);
      return moved_by(moved(subject, *row, amount->of), sign, *amount, row->direction);
    }
    words_.go_back_to(start);
  }
  Phrase object = object_for(subject);
  // "on twice its average volume" says by itself what is compared.
  if (subject.is_stock && object.sort == Sort::kVolume) {
    subject = price_of(subject, "{volume}");
    subject.sort = Sort::kVolume;
  }
  // No share costs a million, so "traded more than $6 billion" is said of its volume.
  constexpr double kHighestPrice = 1e6;
  if (subject.is_stock && object.number >= kHighestPrice) {
    subject =
        price_of(subject, object.sort == Sort::kPrice ? measure_named("dollar").form : "{volume}");
    subject.sort = Sort::kVolume;
  }
  if (subject.is_stock && subject.has_traded && object.sort != Sort::kVolume)
    subject = price_of(subject, sign.starts_with('>') ? "{high?}" : "{low?}");
  return compared(std::move(subject), sign, std::move(object));
}

// How much the subject has moved, which a movement's words then test.
Phrase Grammar::moved(const Phrase& subject, const Movement& row, Amount::Of of) {
  const bool is_amount = of == Of::kMoney || (of == Of::kPlain && subject.sort != Sort::kPrice);
  Phrase change = make_measure(row.measure == "pcmove" && is_amount ? "move" : row.measure);
  change.position = subject.position;
  change.owner = subject.owner;
  if (row.measure == "excess") {
    read_benchmark(change);
  } else if (row.measure == "pcmove" && subject.form == "{open}") {
    // To open up is to open above the last close.
    change.form = is_amount ? "{open} - {close} 1 day ago" : measure_named("gap").form;
    change.reach = Reach::kDay;
  } else if (row.measure == "pcmove" && subject.takes_period() && is_proportion(subject)) {
    return subject;
  } else if (row.measure == "pcmove") {
    change = std::move(change).with_inputs({price_of(subject, "{close}")});
  }
  return change;
}

// What follows a verb such as "fell": "more than 5% in a week", or "10% from its high".
Phrase Grammar::movement(const Phrase& subject, const Movement& row, std::optional<Amount> amount,
                         bool is_of_a_day) {
  // The benchmark comes before the amount, as in "beat the market by 5%".
  std::optional<Phrase> change;
  if (row.measure == "excess") change = moved(subject, row, Of::kPercent);
  if (!amount && words_.accept("than"))
    return compared(subject, row.direction > 0 ? ">" : "<", object_for(subject));
  const std::optional<Time> time = amount ? std::nullopt : accept_time();
  std::string_view sign = ">=";
  if (!amount) {
    const size_t start = words_.index();
    const Relation* relation = accept_relation_of_movement();
    if (relation != nullptr) sign = relation->sign;
    const bool is_frequency = words_.comes("time", 1) || time_comes();
    if (!is_frequency) amount = accept_amount();
    if (!amount && relation != nullptr && names_.owner_comes() && row.measure == "pcmove")
      return moved_beside_other(subject, row, sign);
    if (!amount) words_.go_back_to(start);
  }
  if (amount && !words_.accept(kOrMore) && words_.accept("or less")) sign = "<=";
  if (amount && amount->value < 0) amount->value = -amount->value;
  words_.accept(
      "from/vs/versus previous/prior/yesterday day/session? close?|on day|for day|close to close");
  if (amount && row.measure == "pcmove") {
    if (std::optional<Phrase> test = accept_distance(subject, sign, *amount, row.direction))
      return std::move(*test);
  }
  if (amount && amount->of == Of::kPlain && subject.sort == Sort::kPrice) {
    const bool is_in_points =
        doubt_.prefers_second(subject.position, "the amount may be in percent, or in points");
    amount->of = is_in_points ? Of::kMoney : Of::kPercent;
  }
  if (!change) change = moved(subject, row, amount ? amount->of : Of::kPercent);
  Phrase test = test_of_change(std::move(*change), row, sign, amount, is_of_a_day);
  test.time = time;
  return test;
}

// "by more than" or "of at least".
const Relation* Grammar::accept_relation_of_movement() {
  words_.accept("by/of");
  return time_comes() || length_comes(1) ? nullptr : words_.accept(relations());
}

// The stock that ends "fell more than the market".
Phrase Grammar::moved_beside_other(const Phrase& subject, const Movement& row,
                                   std::string_view sign) {
  const Phrase own = moved(subject, row, Of::kPercent);
  Phrase test = test_of(own, row.direction < 0 ? mirrored_sign(sign) : sign, object_for(own));
  test.form += row.direction < 0 ? " and {1} < 0" : " and {1} > 0";
  return test;
}

// Reads the end of a movement, as in "either way in a single day", and tests the change.
Phrase Grammar::test_of_change(Phrase change, const Movement& row, std::string_view sign,
                               const std::optional<Amount>& amount, bool is_of_a_day) {
  const bool is_either = row.direction == 0 || words_.comes(kEitherWay);
  for (bool goes_on = true; goes_on;) {
    goes_on = words_.accept(kEitherWay) || (row.measure == "gap" && words_.accept("at/on open")) ||
              accept_window(change);
    if (words_.accept("on/in single? day/session|intraday? daily|overnight"))
      is_of_a_day = goes_on = true;
  }
  if (is_of_a_day && change.takes_period()) change.length = {"1", "day"};
  if (is_either && !amount) throw misunderstood("an amount, such as \"more than 5%\"");
  if (is_either) change = make_phrase("abs({1})", {change});
  Phrase test = moved_by(change, amount ? sign : ">", amount.value_or(Amount{0}),
                         is_either ? 0 : row.direction);
  test.is_movement = true;
  return test;
}

// "doubled" or "tripled".
Phrase Grammar::multiplication(const Phrase& subject) {
  const double percent = words_.take().stem == "double" ? 100 : 200;
  return movement(subject, upward(), Amount{percent, Of::kPercent});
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

// Predicates whose words do not mean what they do apart, such as "turned positive" or "lost its 200
// day".
std::optional<Phrase> Grammar::accept_idiom(const Phrase& subject) {
  if (words_.accept("turn/go/flip positive/negative|go/turn/flip/cross from negative/positive to "
                    "negative/positive")) {
    return test_of(subject, words_.last().lower == "positive" ? "crosses above" : "crosses below",
                   make_number(0));
  }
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
  if (relation != nullptr && subject.is_stock && words_.peek(count).is_number() &&
      !words_.comes("%", count + 1) && event_comes(count + 1)) {
    words_.skip(count);
    return count_of_events(subject, relation->sign);
  }
  if (words_.accept("reclaim/regain/recapture"))
    return test_of(subject, "crosses above", object_for(subject));
  if (words_.comes("lose") && words_.peek(1).article >= Word::Article::kThe && measure_comes(1) &&
      !words_.comes(superlatives(), 1)) {
    words_.skip(1);
    return test_of(subject, "crosses below", object_for(subject));
  }
  if (words_.comes("make money")) return movement(subject, *words_.accept(movements()));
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
