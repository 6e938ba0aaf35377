// A series as dated points, and as text: {2020-01-02: 1.5, 2020-01-03: 2}.
#pragma once

#include <string>
#include <string_view>

#include "mimsy/series/series.h"

namespace mimsy {

struct Point {
  Day day;
  double value;
};

// The points may be in any order. One that is not finite has no value; two values for one day are
// an error.
Series series_of(std::vector<Point> points);

std::string format_series(const Series& series);
Series parse_series(std::string_view text);

}  // namespace mimsy
