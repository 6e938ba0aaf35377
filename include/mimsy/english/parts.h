// The parts of a phrase that the grammar's rules hand to each other before the phrase is whole.
#pragma once

#include "mimsy/english/question.h"

namespace mimsy::english {

// A number with what follows it, such as "5%" or "2 million shares".
struct Amount {
  enum class Of { kPlain, kPercent, kPercentagePoints, kMoney, kShares };

  Phrase as_phrase(int sign = 1) const;

  double value;
  Of of = Of::kPlain;
  std::string argument = {};  // of a definition, which stands for the value
};

inline Phrase make_number(double value) { return Amount{value}.as_phrase(); }

// What comes before a measure, as in "AAPL's weekly 14 day".
struct Adjectives {
  std::optional<Owner> owner;
  std::optional<Length> length;
  std::optional<Time> time;
  std::string_view unit;
  std::optional<Length> ago;
  bool looks_ahead = false;
  bool is_daily = false;
  bool is_all_time = false;
  bool is_of_closes = false;
  bool is_its = false;
  bool is_annualized = false;
  std::string_view edge;  // "first" or "last"
};

// What the words between a subject and its predicate have said.
struct Verbs {
  bool is_negated = false;
  bool is_ever = false;
  bool is_always = false;
  std::optional<Time> time = {};
};

// Where a subject lies from its object. "20% off" and "20% from" leave that to the object.
enum class Side { kBelow, kEither, kAbove, kAway };

// The word that makes a fold. With neither row, it is an aggregate of the exact language.
struct FoldWord {
  const Word& word;
  const Fold* row;
  const Superlative* superlative;
};

// The words that open a question about stocks, as in "which of the 5 worst performing stocks".
struct ScreenHead {
  bool is_who = false;
  bool is_which = false;
  bool is_what_is = false;
  std::optional<int> count;
  const Superlative* superlative = nullptr;
  const Ranking* ranking = nullptr;
  bool is_ranked = false;     // by that ranking, or as performers
  bool names_movers = false;  // as "gainers" does, which needs no other noun
  bool is_performer = false;  // as in "the top 5 performers"
  bool has_noun = false;
  bool is_plural = false;
  std::optional<Phrase> adjective;  // such as "oversold"
};

// The words that open a question about ranked days, as in "AAPL's 3 worst".
struct RankedDaysHead {
  std::optional<Owner> owner;
  std::optional<int> count;
  const Superlative* superlative = nullptr;
};

}  // namespace mimsy::english
