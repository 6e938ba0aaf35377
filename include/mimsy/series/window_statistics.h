// The statistics over windows that are no plain fold: medians, deviations and correlations.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

// The sample deviation divides by n - 1, so it needs two values. A flat window's deviation is 0.
Series sample_deviation(const Series& series, Window window);
Series population_deviation(const Series& series, Window window);

// A flat window, whose values all tie, has no z-score.
Series z_score(const Series& series, Window window);

// x and y must have the same days. A flat y gives no value, and a flat x gives no correlation.
Series correlation(const Series& x, const Series& y, Window window);
Series beta(const Series& x, const Series& y, Window window);

Series median(const Series& series, Window window);

}  // namespace mimsy
