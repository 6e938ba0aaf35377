// Scales and their ticks, and a trace cut down to what shows on them at some size.
#pragma once

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// A place runs from 0 at the left or the bottom to 1.
struct Tick {
  double place;
  std::string label;
  bool is_zero = false;
};

class XAxis {
 public:
  explicit XAxis(const Chart& chart);

  double place_of(int x) const { return (x - first_) / (last_ - first_); }
  std::vector<Tick> ticks(size_t most) const;

 private:
  const Chart& chart_;
  double first_;
  double last_;
};

class YAxis {
 public:
  explicit YAxis(const Panel& panel);

  double place_of(long double y) const;
  std::vector<Tick> ticks(size_t most) const;

 private:
  bool is_logarithmic_;
  // The axis's ends, as logarithms on a log scale. With long double, a margin cannot overflow.
  long double bottom_;
  long double top_;
};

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
