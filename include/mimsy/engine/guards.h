// Finds the steps whose results matter only on the days on which some condition is true.
//
// In "select the next 10 day pcmove of close when close is down more than 5%", the move is needed
// on one day in a hundred. The fall is then its *guard*, and is worked out first.
#pragma once

#include "mimsy/engine/plan.h"

namespace mimsy::engine {

// By step, for those of a pass's stocks that can make use of one: reads, moves and offsets. No
// guard needs the step that it guards, even by way of other guards.
struct Guard {
  std::optional<Ref> condition = {};
  DayRange dates = {};  // outside which the step does not matter either
};
using Guards = std::map<Ref, Guard>;

Guards guards_for(const Steps& steps, const Pass& pass);

}  // namespace mimsy::engine
