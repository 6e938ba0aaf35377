// The grammar of comparisons, such as "above its 50 day average", and of their objects.
#include "mimsy/english/grammar.h"
#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using Of = Amount::Of;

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
  // In "sp500 > the 200 day average", the average is the subject's own.
  if (subject.owner && !object.owner && !object.has_input && !object.fold.empty() &&
      !any_phrase(object, [](const Phrase& part) { return part.owner.has_value(); }))
    object.owner = subject.owner;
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

}  // namespace mimsy::english
