// The tables of a trader's words. A new phrase is a row in one of them, and a test.
//
// A row's `form` is a text of the exact language, with these gaps in it:
//   {1}, {2}  its inputs, in parentheses if they need them
//   {close}   that property, or any other, of the stock in question
//   {stock}   the stock itself
//   {w}, {p}  a window such as "20 day ", or else a period such as " in 2017"
#pragma once

#include "mimsy/english/words.h"

namespace mimsy::english {

// What kind of number a phrase gives, as far as the grammar cares.
enum class Sort { kOther, kPrice, kVolume, kPriceChange, kFraction, kPercentage };

// How a phrase covers time, and what it does when it is given neither a window nor a period.
enum class Reach {
  kDay,          // it takes neither
  kWindow,       // it takes only a window, and may have a usual one
  kChange,       // over one day
  kAllDays,      // over all days
  kSoFar,        // over all days up to each
  kNeedsPeriod,  // people would take it in different ways
};

// Which end of its values "biggest" and "worst" mean.
enum class Sense {
  kGain,  // the highest and the lowest
  kLoss,  // both the lowest, as of a drop
  kRisk,  // both the highest, as of a drawdown
};

struct Measure {
  Pattern words;
  std::string_view form;
  Sort sort;
  Reach reach = Reach::kDay;
  std::string_view input = {};  // the form of {1} unless another is given; empty if it takes none
  int days = 0;                 // its usual window
  Sense sense = Sense::kGain;
};

// A word such as "average", which makes one figure of another phrase's values.
struct Fold {
  Pattern words;
  std::string_view aggregate;
  Reach reach;
};

// A word such as "highest", which both orders rows and gives a max or a min.
struct Superlative {
  enum class Means { kHighest, kLowest, kBiggest, kSmallest, kBest, kWorst };

  bool is_highest(Sense sense) const;

  Pattern words;
  Means means;
};

// Words such as "most volatile", which say both what to order by and which way.
struct Ranking {
  Pattern words;
  std::string_view measure;  // its first word in the table of measures
  bool is_highest;
};

// Something that a day is or is not, such as an inside day.
struct Event {
  Pattern words;
  std::string_view form;
};

struct Relation {
  Pattern words;
  std::string_view sign;
};

struct Movement {
  Pattern words;
  int direction;             // 1 for up, -1 for down, 0 for either
  std::string_view measure;  // as in a Ranking
};

// A phrase of the exact language, or another that starts with fixed words. In `rest`, "x" stands
// for an operand, "e" for an expression, "c" for a condition, and any other word for itself.
struct Formula {
  Pattern words;
  std::string_view rest;
  std::string_view form;
  bool is_condition = false;
};

// One name for several measures that are drawn together.
struct MeasureSet {
  Pattern words;
  std::string_view members;  // the first word of each one's row
};

// A word of the trade that has no meaning here, or no single one.
struct Refusal {
  Pattern words;
  std::string_view hint;
};

std::span<const Measure> measures();
std::span<const MeasureSet> measure_sets();
const Measure& measure_named(std::string_view word);
std::span<const Fold> folds();
std::span<const Superlative> superlatives();
std::span<const Ranking> rankings();
std::span<const Event> events();
std::span<const Relation> relations();
std::span<const Movement> movements();
// The plain movements "up" and "down".
const Movement& upward();
const Movement& downward();
std::span<const Formula> formulas();
std::span<const Refusal> refusals();

// The singular of a noun, or the plain form of a verb.
std::string stem_of(const std::string& word);
std::optional<int> number_named(std::string_view word);
// Whether the grammar or a table uses the word. Only capitals make such a word a symbol.
bool is_known(const Word& word);
// Those of them that are long enough to be offered for a misspelling.
std::vector<std::string> known_words();

}  // namespace mimsy::english
