// Aggregates over the windows of a series.
#pragma once

#include "mimsy/series/period.h"
#include "mimsy/series/rolling.h"

namespace mimsy {

// Over the last n values, or those in (day - span, day]. A window that is not full has no value.
Series window(Fold fold, const Series& series, Period length);

// Over all values from the first day.
Series running(Fold fold, const Series& series);

}  // namespace mimsy
