// The grammar of rises and falls, such as "fell more than 5% in a week".
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

using Of = Amount::Of;

constexpr Pattern kEitherWay = "either way/direction|in either direction|up or down";

}  // namespace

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

}  // namespace mimsy::english
