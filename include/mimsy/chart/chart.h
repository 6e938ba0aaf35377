// What a graph shows, whatever draws it.
#pragma once

#include <string>
#include <vector>

namespace mimsy::chart {

struct Spot {
  int x;  // a Day, or a step
  double y;
};

struct Spread {
  int x;
  double low;
  double high;
};

struct Trace {
  std::string label;
  std::vector<Spot> spots;  // in order of x
  // Neighbours are joined if they are no further apart than this. With 0 they are all marks.
  int longest_gap = 0;
  std::vector<Spread> spreads;
};

// Traces that share a scale.
struct Panel {
  std::vector<Trace> traces;
  double least = 0;
  double most = 0;
  bool is_logarithmic = false;
};

struct Chart {
  bool has_steps = false;
  int first = 0;
  int last = 0;
  std::vector<Panel> panels;
};

}  // namespace mimsy::chart
