// A chart as an SVG document.
#pragma once

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// It has no script and refers to no other file, and apart from the user's text it is ASCII.
std::string to_svg(const Chart& chart, std::string_view title);

}  // namespace mimsy::chart
