// The colours and numbers of a heat map's cells.
#pragma once

#include <array>

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// Blue is above 0 and red below, and the further a value lies, the deeper its colour. If all the
// values lie on one side, the nearest is palest, so that small differences show.
class Shades {
 public:
  explicit Shades(const HeatMap& map);

  // Red, green and blue, up to 255.
  std::array<int, 3> colour_of(double value) const;
  bool needs_white_text(double value) const { return depth_of(value) > 0.62; }
  // With as many decimals as suit the map.
  std::string text_of(double value) const;

  double least;
  double most;

 private:
  double depth_of(double value) const;
};

}  // namespace mimsy::chart
