// Puts traces whose scales differ in different panels.
#pragma once

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

inline constexpr size_t kMostPanels = 4;

// The traces of a group stay together. None may be empty.
Chart arrange(std::vector<std::vector<Trace>> groups, bool has_steps);

}  // namespace mimsy::chart
