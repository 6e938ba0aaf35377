// What shows of a symbol's runs once its patch lies over them.
#pragma once

#include "mimsy/fastarray/runs.h"

namespace mimsy::fastarray {

// Rows [begin, end) of a run. There is at least one.
struct Segment {
  const Run* run;
  size_t begin;
  size_t end;
};

// The rows on the days in `range`, in order of day. `runs` are as find_runs() gives them.
std::vector<Segment> segments_of(std::span<const Run> runs, DayRange range);

}  // namespace mimsy::fastarray
