// Decides, for each split, whether the stored prices already contain it.
#pragma once

#include "mimsy/market/splits.h"

namespace mimsy {

// The grounds for a verdict. The numbers are stored in tables of actions, so they must not change.
enum class Evidence : uint8_t {
  kOption = 1,
  kLayout = 2,
  kAdjustedClose = 3,
  kCloses = 4,
  kJoin = 5,     // the closes jump where one load met another
  kOutside = 6,  // there are no closes on one side of the split
  kRepeat = 7,   // the split is a duplicate of another, under a second date
  kFirstRelease = 8,
  // The remaining kinds of evidence leave some doubt.
  kNearbyJump = 9,
  kUnclear = 10,
  kAgainstLayout = 11,
  kUpsideDown = 12
};

inline bool is_doubtful(Evidence evidence) { return evidence >= Evidence::kNearbyJump; }
std::string_view describe(Evidence evidence);
// The Evidence with this stored number, or nothing if there is none.
std::optional<Evidence> evidence_numbered(double number);

struct Verdict {
  Split split;
  // The prices before this day are to be restated. Nothing if they contain the split.
  std::optional<Day> applied;
  Evidence evidence;
};
using Verdicts = std::vector<Verdict>;

// The most days after its ex-date that a split can be applied.
inline constexpr Day kMostDaysMoved = 50;

struct Clues {
  Series close;
  Series adjusted;   // the vendor's adjusted close, restated for its seams
  Series dividends;  // as they were loaded
  Series said;       // kAdjustedColumn: what the user has said of the splits
  Series layout;     // kLayoutColumn: what the files' layouts said
  Days joins;        // the days on which one load met another with a jump as large as a split
};

// Gives a verdict for each split, in order.
Verdicts weigh(const Splits& splits, const Clues& clues);

// Weighs by the rules of release 0.1.0, from the closes and what the user said, so that the tables
// of that release keep their answers.
Verdicts weigh_as_first_release(const Splits& splits, const Clues& clues);

}  // namespace mimsy
