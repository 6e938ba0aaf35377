// The vector kernel for windows of a fixed number of values.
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

}  // namespace mimsy
