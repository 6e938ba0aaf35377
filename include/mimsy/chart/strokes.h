// A panel's traces, cut down to what shows at some size.
#pragma once

#include "mimsy/chart/axes.h"

namespace mimsy::chart {

// A point, measured from the top left corner of a panel.
struct Position {
  double x;
  double y;
};

// A bar, or a candle's body, from the height at which it opens to that at which it closes.
struct Box {
  double middle() const { return (left + right) / 2; }

  double left;
  double right;
  double open;
  double close;
  // These three are for a candle.
  double high = 0;
  double low = 0;
  bool is_falling = false;
};

struct Strokes {
  std::vector<std::vector<Position>> lines;
  std::vector<Position> marks;
  // Each band is an outline that goes right along its top, and back along its bottom.
  std::vector<std::vector<Position>> bands;
  std::vector<Box> bars;
  std::vector<Box> candles;
};

// A line keeps only its highest and lowest point in each unit of width, and so do bars. Marks are
// thinned to one in each square of side `grain`.
std::vector<Strokes> strokes_of(const Panel& panel, const XAxis& x_axis, Position size,
                                double grain);

// The trace's label. Candles that would be no wider than `grain` are joined into weeks, months,
// quarters or years, and it says so.
std::string label_of(const Trace& trace, const XAxis& x_axis, double width, double grain);

}  // namespace mimsy::chart
