// Looking closer at a chart: a part of it, and the numbers at one place.
#pragma once

#include <set>

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// The panels between two places of the x axis, each on the scale that it then needs. The traces
// that are `hidden` are counted from 0 through all the panels.
Chart part_of(const Chart& chart, double from, double to, const std::set<size_t>& hidden);

struct Readout {
  struct Line {
    std::string label;
    Colour colour;
    std::string value;
  };

  double place = 0;
  std::string heading = {};  // the date, step or name
  std::vector<Line> lines = {};
};

// What the traces have at the x that is nearest to a place.
Readout read_at(const Chart& chart, double place);

}  // namespace mimsy::chart
