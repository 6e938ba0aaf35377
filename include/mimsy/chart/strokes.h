// A trace, cut down to what shows at some size.
#pragma once

#include "mimsy/chart/axes.h"

namespace mimsy::chart {

// From the top left corner of a panel.
struct Position {
  double x;
  double y;
};

struct Strokes {
  std::vector<std::vector<Position>> lines;
  std::vector<Position> marks;
  // Each goes to the right along its top, and back along its bottom.
  std::vector<std::vector<Position>> bands;
};

// A line keeps its highest and lowest in each unit of width. Of marks closer than `grain`, one is
// kept.
Strokes strokes_of(const Trace& trace, const XAxis& x_axis, const YAxis& y_axis, Position size,
                   double grain);

}  // namespace mimsy::chart
