// Dates as people write them: "1/2/90", "March 4, 1984 11:01", "the second friday after christmas".
#pragma once

#include "mimsy/day.h"

namespace mimsy::language {

// One day, or a whole week, month, quarter or year if that is all that the text names. Times are
// ignored, and what is left out is filled in with the latest match not after today. Nothing if
// there is no such date.
std::optional<DayRange> parse_date(std::string_view text, Day today);

}  // namespace mimsy::language
