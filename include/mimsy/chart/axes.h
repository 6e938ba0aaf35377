// Scales and their ticks.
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

  double place_of(int x) const { return (distance_to(x) - first_) / (last_ - first_); }
  // The nearest x.
  int x_at(double place) const;
  // How much of the axis one day, step or name takes.
  double unit() const { return 1 / (last_ - first_); }
  std::vector<Tick> ticks(size_t most) const;

 private:
  // Where no trace has a weekend, weekends take no room.
  double distance_to(int x) const;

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
  bool is_percent_;
  // The axis's ends, as logarithms on a log scale. With long double, a margin cannot overflow.
  long double bottom_;
  long double top_;
};

}  // namespace mimsy::chart
