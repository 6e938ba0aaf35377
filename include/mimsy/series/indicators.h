// Technical indicators, as TA-Lib defines them, and statistics over windows.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

Series product(const Series& series, Window window);
// The last of n values counts n times, and the first once.
Series weighted_average(const Series& series, Window window);

// These four each start from the mean of their first `period` inputs.
Series exponential_average(const Series& series, size_t period);
Series wilder_average(const Series& series, size_t period);
Series relative_strength(const Series& series, size_t period);
Series true_range_average(const Series& high, const Series& low, const Series& close,
                          size_t period);

// The statistics over windows that are no plain fold: medians, deviations and correlations.

// The sample deviation divides by n - 1, so it needs two values. A flat window's deviation is 0.
Series sample_deviation(const Series& series, Window window);
Series population_deviation(const Series& series, Window window);

// A flat window, whose values all tie, has no z-score.
Series z_score(const Series& series, Window window);

// x and y must have the same days. A flat y gives no value, and a flat x gives no correlation.
Series correlation(const Series& x, const Series& y, Window window);
Series beta(const Series& x, const Series& y, Window window);
// That of a sample.
Series covariance(const Series& x, const Series& y, Window window);

Series median(const Series& series, Window window);
// The level is from 0 to 1. Between two values, it goes in a straight line.
Series quantile(const Series& series, double level, Window window);

}  // namespace mimsy
