// The vector kernel that finds, for each day, the one that lies a calendar span from it.
#pragma once

#include "mimsy/series/period.h"

namespace mimsy {

Reach reach_span(const Days& days, Span span);

}  // namespace mimsy
