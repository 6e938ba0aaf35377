// Technical indicators, as TA-Lib defines them.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

Series product(const Series& series, Window window);
// The last of n values counts n times, and the first once.
Series weighted_average(const Series& series, Window window);

// These three each start from the mean of their first `period` inputs.
Series exponential_average(const Series& series, size_t period);
Series relative_strength(const Series& series, size_t period);
Series true_range_average(const Series& high, const Series& low, const Series& close,
                          size_t period);

}  // namespace mimsy
