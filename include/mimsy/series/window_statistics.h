// The statistics over windows that are no plain fold: medians, deviations and correlations.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

// A sample's divides by n - 1, so one value has none. A flat window's is 0.
Series sample_deviation(const Series& series, Window window);
Series population_deviation(const Series& series, Window window);

// No value when flat.
Series z_score(const Series& series, Window window);

// The two must have the same days. No value when y is flat, nor for a correlation when x is.
Series correlation(const Series& x, const Series& y, Window window);
Series beta(const Series& x, const Series& y, Window window);


Series median(const Series& series, Window window);

}  // namespace mimsy
