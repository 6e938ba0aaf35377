// The charts of a summary, a tear sheet and a correlation matrix.
#pragma once

#include <span>

#include "mimsy/chart/panels.h"
#include "mimsy/sinks/summary.h"

namespace mimsy::chart {

inline constexpr size_t kMostCells = 10'000;

// The mean for each key, or at each step, beside the baseline.
Chart chart_of_summary(std::span<const SummaryRow> rows, std::span<const Meaning> attributes);

// A row of mimsy.factor(). The value may be NaN.
struct Score {
  std::string factor;
  int horizon;
  std::string statistic;
  double value;
};

// Each quantile's mean return for a day. Several factors also have a map of their ICs.
Chart chart_of_sheet(std::span<const Score> scores);

// Makes a heat map, whose rows and columns are in the order in which they are first named.
class MapMaker {
 public:
  explicit MapMaker(std::string label) : label_(std::move(label)) {}

  // A cell that is given several finite values has their mean.
  void add(std::string_view row, std::string_view column, double value, bool is_chosen = false);
  HeatMap finish() const;

 private:
  using Cell = std::pair<size_t, size_t>;

  std::string label_;
  std::vector<std::string> rows_;
  std::vector<std::string> columns_;
  std::map<Cell, std::pair<double, int>> totals_;
  std::optional<Cell> chosen_;
};

}  // namespace mimsy::chart
