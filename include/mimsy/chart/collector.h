// Turns the rows of a query into a chart.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "mimsy/chart/chart.h"
#include "mimsy/day.h"

namespace mimsy::chart {

inline constexpr size_t kMostValues = 25'000'000;
inline constexpr size_t kMostAttributes = 24;
// With more stocks than this, an attribute is drawn as one trace for all of them.
inline constexpr size_t kMostStocks = 8;

// A row of mimsy(). Rows must be added in the order in which mimsy() returns them.
struct Row {
  Day day;
  std::string_view symbol;
  std::string_view attribute;
  double value;
  int step;
};

// A row of mimsy.factor(). The value may be NaN.
struct Score {
  std::string factor;
  int horizon;
  std::string statistic;
  double value;
};

// Each quantile's mean return for a day, with a line for each factor and horizon.
Chart chart_of_sheet(std::span<const Score> scores);

class Collector {
 public:
  // Attributes that are named here are drawn in this order, before any others.
  explicit Collector(const std::vector<std::string>& attributes = {});

  void add(const Row& row);
  // The attributes that were named to the constructor but have no values.
  std::vector<std::string> empty_attributes() const;
  Chart finish();

 private:
  struct Attribute {
    std::string name;
    std::map<std::string, std::vector<Spot>> stocks;  // each stock's values by day
    std::vector<Spot> other_steps;
  };

  Attribute& attribute_named(std::string_view name);
  // A chart with stocks along the x axis, if several stocks have values and all on one date.
  std::optional<Chart> side_by_side() const;

  std::vector<Attribute> attributes_;
  size_t values_ = 0;
};

}  // namespace mimsy::chart
