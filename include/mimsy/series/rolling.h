// The vector kernels for windows of a fixed number of values, and for the indicators.
#pragma once

#include "mimsy/series/pointwise.h"

namespace mimsy {

enum class Fold { kSum, kAverage, kMin, kMax, kProduct };

// The most consecutive additions allowed in doubles. Each may be out by 1.1e-16 of the sum so far.
inline constexpr int kMostAdditions = 800;

// Whether roll() adds so few numbers in a row that a sum is right to 1e-13 of its magnitudes.
bool rolls_accurately(Fold fold, size_t width);

// Result i folds values [i, i + width). There must be at least `width` values, and for kProduct no
// product of `width` values may overflow.
Calculated roll(Fold fold, const Values& values, size_t width);

// Result i is the minimum, maximum or product of values [0, i].
Values fold_so_far(Fold fold, const Values& values);

// The vector kernels under the indicators. Each needs enough values for one result.

// Result 0 is the mean of the first `period` values, and each later one moves by `rate` towards the
// next value.
Calculated smooth(const Values& values, size_t period, double rate);

// The relative strength index. Result 0 comes from the first period + 1 values.
Calculated smooth_strength(const Values& values, size_t period);

// Result i is the true range of day i + 1, since a true range needs the previous close.
Calculated true_ranges(const Values& high, const Values& low, const Values& close);

// Result i weighs values [i, i + width) by 1, 2, 3 and so on. The cost grows with the width.
Calculated roll_weighted(const Values& values, size_t width);

// Result i is the statistic of values [i, i + width), or NaN where rounding would spoil it. Only
// the last three use y.
enum class Moment { kSample, kPopulation, kCorrelation, kBeta, kCovariance };
Calculated roll_moment(Moment moment, const Values& x, const Values* y, size_t width);

}  // namespace mimsy
