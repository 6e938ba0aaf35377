// Folding many series into one, day by day.
#pragma once

#include "mimsy/series/series.h"

namespace mimsy {

enum class DayFold { kAverage, kSum, kMin, kMax, kDeviation };

// Running totals for just the days that have been seen, of which a stock's days are mostly long
// stretches. A day's total is a number in each of a few columns, and the first is always finite.
class DayTotals {
 public:
  explicit DayTotals(DayFold fold) : fold_(fold) {}

  const Days& days() const { return days_; }
  size_t width() const;
  Values column(size_t i) const;

  void add(const Series& series);
  // Takes in the days and columns of another.
  void merge(const Days& days, std::span<const Values> columns);

  Series result() const;

 private:
  void fold_in(const Days& days, std::span<const Values> columns, bool are_totals);
  void cover(const Days& days);

  DayFold fold_;
  Days days_;
  std::vector<double> cells_;  // column after column
};

}  // namespace mimsy
