// The grammar of how far one thing is from another, as in "5% above its average".
#include "mimsy/english/grammar.h"

namespace mimsy::english {
namespace {

using Of = Amount::Of;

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

Side side_after_movement(Side side, int direction) {
  if (side != Side::kAway || direction == 0) return side;
  return direction > 0 ? Side::kAbove : Side::kBelow;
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
  // In "20 above the 50", the first number may name an average too.
  if (amount.of == Amount::Of::kPlain && subject.sort == Sort::kPrice) {
    throw misunderstood_at(
        words_.last(), R"(Say what the number before it is, as in "$20", "20%" or "the 20 day".)");
  }
  const Phrase gap = distance(subject, side_after_movement(*side, direction), amount.of);
  return moved_by(gap, sign, amount, gap.form.starts_with("abs") ? 0 : 1);
}

}  // namespace mimsy::english
