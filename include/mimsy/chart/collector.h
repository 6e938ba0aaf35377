// Turns the rows of a query into a chart.
#pragma once

#include <map>
#include <span>

#include "mimsy/chart/panels.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy::chart {

inline constexpr size_t kMostValues = 25'000'000;
inline constexpr size_t kMostAttributes = 24;
// With more stocks than this, an attribute is drawn as one trace for all of them.
inline constexpr size_t kMostStocks = 8;

// Gives Trace::longest_gap. Evenly spaced days make a line, and irregular events make marks (0).
int longest_gap_in(std::span<const Spot> spots);

class Collector {
 public:
  explicit Collector(const std::vector<Meaning>& attributes);

  // Rows may come in any order.
  void add(const RowBlock& block);
  std::vector<std::string> empty_attributes() const;
  Chart finish();

 private:
  struct Attribute : Meaning {
    bool is_empty() const { return stocks.empty() && other_steps.empty(); }

    std::map<std::string, std::vector<Spot>, std::less<>> stocks = {};  // each one's values by day
    std::vector<Spot> other_steps = {};
  };

  void add(const RowBlock& block, size_t attribute);
  // A chart with stocks along the x axis, if several stocks have values and all on one date.
  std::optional<Chart> side_by_side() const;
  // If the close is of one stock, whose open, high and low are there too, it takes all four.
  std::optional<Trace> take_candles(Attribute& close);

  std::vector<Attribute> attributes_;
  size_t values_ = 0;
};

}  // namespace mimsy::chart
