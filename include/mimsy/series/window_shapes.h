// Statistics of where a window's values lie: in order, about their mean, and about a line.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

// Of the window's last value: 1 plus the number that are greater, and 100 times the share that are
// not, where each other that ties with it counts as half.
Series window_rank(const Series& series, Window window);
Series window_percentile(const Series& series, Window window);

// How many of the window's days come after its extreme. Of those that tie, the latest counts.
Series days_since_max(const Series& series, Window window);
Series days_since_min(const Series& series, Window window);

// The mean distance from the mean.
Series mean_deviation(const Series& series, Window window);
// These two are adjusted for the size of the sample, and are 0 for a normal distribution. A flat
// window has neither.
Series skew(const Series& series, Window window);
Series kurtosis(const Series& series, Window window);

// Of the least-squares line through a window: its slope, its value where the other variable is 0,
// the share of the variance that it explains, and how far the last value lies above it.
enum class Fit { kSlope, kIntercept, kRSquared, kResidual };
// The other variable counts the window's days from 0.
Series fit_to_time(Fit fit, const Series& series, Window window);
// x and y must have the same days, and y is the other variable.
Series fit_to_series(Fit fit, const Series& x, const Series& y, Window window);

// The vector kernel under some of these. Result i is of values [i, i + width). Its cost grows with
// the width.
enum class WindowShape {
  kRank,
  kPercentile,
  kSinceMax,
  kSinceMin,
  kMeanDeviation,
  kSkew,
  kKurtosis
};
Calculated roll_shape(WindowShape shape, const Values& values, size_t width);

// What turns the ratio of a window's central moments into its skew or kurtosis: times `scale`, plus
// `shift`. They are not finite if the window is too short.
struct SampleAdjustment {
  double scale;
  double shift;
};
SampleAdjustment adjustment_for(WindowShape shape, double count);

}  // namespace mimsy
