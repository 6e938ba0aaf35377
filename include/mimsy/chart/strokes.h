// A trace, cut down to what shows at some size.
#pragma once

#include "mimsy/chart/axes.h"

namespace mimsy::chart {

// A point, measured from the top left corner of a panel.
struct Position {
  double x;
  double y;
};

struct Strokes {
  std::vector<std::vector<Position>> lines;
  std::vector<Position> marks;
  // Each band is an outline that goes right along its top, and back along its bottom.
  std::vector<std::vector<Position>> bands;
};

// A line keeps only its highest and lowest point in each unit of width. Marks are thinned to one in
// each square of side `grain`.
Strokes strokes_of(const Trace& trace, const XAxis& x_axis, const YAxis& y_axis, Position size,
                   double grain);

}  // namespace mimsy::chart
