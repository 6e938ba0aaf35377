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
  // Neighbouring spots are joined if their x differs by at most this. With 0, all are lone marks.
  int longest_gap = 0;
  std::vector<Spread> spreads;
  // A stock has one colour in every panel. A trace is dashed if its panel already has that colour.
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
  std::vector<std::string> stocks = {};  // the x axis, if all the rows are of one date
};

}  // namespace mimsy::chart
