// A chart as an SVG document.
#pragma once

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// The SVG has no script, refers to no other file, and is ASCII apart from the user's text.
std::string to_svg(const Chart& chart, std::string_view title);

}  // namespace mimsy::chart
