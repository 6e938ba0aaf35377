// What a graph shows, whatever draws it.
#pragma once

#include <string>
#include <vector>

namespace mimsy::chart {

inline constexpr size_t kColourCount = 8;

struct Spot {
  int x;  // a Day, a step, or the place of a stock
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
  // A stock keeps its colour in every panel, and its second attribute in one is dashed.
  std::string stock = {};
  size_t colour = 0;
  bool is_dashed = false;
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
  std::vector<std::string> stocks = {};  // side by side, if all the rows are of one date
};

}  // namespace mimsy::chart
