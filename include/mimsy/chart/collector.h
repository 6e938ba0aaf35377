// Turns the rows of a query into a chart.
#pragma once

#include "mimsy/chart/chart.h"
#include "mimsy/day.h"

namespace mimsy::chart {

inline constexpr size_t kMostValues = 25'000'000;
inline constexpr size_t kMostAttributes = 24;
// More stocks than this are drawn as one crowd.
inline constexpr size_t kMostStocks = 8;

// A row of mimsy(). They must come in its order.
struct Row {
  Day day;
  std::string_view symbol;
  std::string_view attribute;
  double value;
  int step;
};

class Collector {
 public:
  // Attributes that are named here are drawn in this order, before any others.
  explicit Collector(const std::vector<std::string>& attributes = {});

  void add(const Row& row);
  Chart finish();

 private:
  struct Attribute {
    std::string name;
    std::vector<std::pair<std::string, std::vector<Spot>>> stocks;  // by day
    std::vector<Spot> other_steps;
  };

  Attribute& attribute_named(std::string_view name);

  std::vector<Attribute> attributes_;
  size_t values_ = 0;
};

}  // namespace mimsy::chart
