// Decides, for each split, whether the stored prices already contain it.
#pragma once

#include "mimsy/market/splits.h"

namespace mimsy {

// These numbers are stored.
enum class Evidence : uint8_t {
  kOption = 1,
  kLayout = 2,
  kAdjustedClose = 3,
  kCloses = 4,
  kJoin = 5,     // the closes jump where one load met another
  kOutside = 6,  // there are no closes on one side of it
  kRepeat = 7,   // it is another split, under a second date
  kFirstRelease = 8,
  // The rest leave some doubt.
  kNearbyJump = 9,
  kUnclear = 10,
  kAgainstLayout = 11,
  kUpsideDown = 12
};

inline bool is_doubtful(Evidence evidence) { return evidence >= Evidence::kNearbyJump; }
std::string_view describe(Evidence evidence);
// Nothing if the number stands for none.
std::optional<Evidence> evidence_numbered(double number);

struct Verdict {
  Split split;
  // The prices before this day are to be restated. Nothing if they contain the split.
  std::optional<Day> applied;
  Evidence evidence;
};
using Verdicts = std::vector<Verdict>;

// The furthest after its ex-date that a split is applied.
inline constexpr Day kMostDaysMoved = 50;

struct Clues {
  Series close;
  Series adjusted;   // the vendor's, with its seams closed
  Series dividends;  // as they were loaded
  Series said;       // the steps of what the user has said
  Series layout;     // and of what the files' layouts said
  Days joins;        // on which one load met another with a step as large as a split
};

// One for each split, in order.
Verdicts weigh(const Splits& splits, const Clues& clues);

// What release 0.1.0 answered, from the closes and what was said. Its tables keep those answers.
Verdicts weigh_as_first_release(const Splits& splits, const Clues& clues);

}  // namespace mimsy
