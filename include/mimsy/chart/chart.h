// What a graph shows, whatever draws it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mimsy::chart {

// Traces take the first eight in turn. Grey is for what they are measured against.
enum Colour { kBlue, kOrange, kGreen, kRed, kViolet, kBlack, kCyan, kBrown, kGrey, kColourCount };

struct Spot {
  int x;  // a Day, a step, or the place of a name
  double y;
};

struct Spread {
  int x;
  double low;
  double high;
};

struct Trace {
  enum class Shape {
    kLine,     // or marks; see longest_gap
    kArea,     // a line that is filled to 0
    kBars,     // from 0
    kCandles,  // the spots are closes, and the spreads go from the low to the high
    kLevel,    // one spot, whose value holds all the way across
    kBuys,
    kSells,
  };

  bool is_marks() const { return shape == Shape::kLine && longest_gap == 0; }

  std::string label;
  std::vector<Spot> spots = {};  // in order of x
  // Neighbouring spots are joined if their x differs by at most this. With 0, all are lone marks.
  int longest_gap = 0;
  Shape shape = Shape::kLine;
  std::optional<Colour> colour = {};  // until panels_of() has chosen one
  std::vector<Spread> spreads = {};
  std::vector<Spot> opens = {};  // of candles
  // A stock has one colour in every panel. A trace is dashed if its panel already has that colour.
  std::string stock = {};
  bool is_dashed = false;
  bool is_hidden = false;  // it is then only in the legend, and has no spots
};

// Traces that share a scale.
struct Panel {
  std::vector<Trace> traces;
  bool is_percent = false;
  std::vector<double> guides = {};  // levels that readers look for, such as an RSI's 30 and 70
  double weight = 1;                // its share of the chart's height
  double least = 0;
  double most = 0;
  bool is_logarithmic = false;
};

struct HeatMap {
  std::string label;
  std::vector<std::string> columns;
  std::vector<std::string> rows;
  std::vector<double> values;         // row by row, with NaN for none
  std::optional<size_t> chosen = {};  // the value to outline
};

// Panels that share an x axis, and under them any heat maps.
struct Chart {
  enum class Across { kDates, kWeekdays, kSteps, kNames };

  Across across = Across::kDates;
  int first = 0;
  int last = 0;
  std::vector<Panel> panels = {};
  std::vector<std::string> names = {};  // of stocks, keys or quantiles
  std::vector<HeatMap> maps = {};
  std::string title = {};
};

}  // namespace mimsy::chart
