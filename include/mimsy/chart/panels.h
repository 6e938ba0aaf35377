// Puts traces in panels, and chooses their scales and colours.
#pragma once

#include "mimsy/chart/chart.h"

namespace mimsy::chart {

// What an attribute of a query is, as far as its formula tells.
struct Meaning {
  // Attributes of two scales never share a panel, though their numbers may overlap.
  enum class Scale { kUnknown, kPrice, kCount, kDifference, kRatio, kOscillator, kPercent };

  std::string name;
  Scale scale = Scale::kUnknown;
  double factor = 1;  // 100 for a fraction, which is drawn as a percentage
  std::vector<double> guides = {};
  // If it is just a property: that in lower case, and its symbol, or none for each stock.
  std::string property = {};
  std::string symbol = {};
};

// Traces that stay together. None of them may be empty.
struct Group {
  std::vector<Trace> traces;
  Meaning::Scale scale = Meaning::Scale::kUnknown;
  std::vector<double> guides = {};
};

// Groups share a panel if their scales agree, and neither would flatten the other.
Chart chart_of(std::vector<Group> groups, Chart::Across across);
// Each group has a panel of its own.
Chart chart_of_panels(std::vector<Group> groups, Chart::Across across);

// Sets its least and most from its traces.
void measure(Panel& panel);

}  // namespace mimsy::chart
