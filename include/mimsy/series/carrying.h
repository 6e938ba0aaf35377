// Values carried forward onto other days.
#pragma once

#include "mimsy/series/period.h"

namespace mimsy {

// On each of `days`, the latest value of the series that is no older than `limit`. A limit that is
// a number is counted in `days`, and not in the series' own days.
Series last_known(const Series& series, const Days& days, std::optional<Period> limit = {});

// The subset of `days` on which the latest value of `steps` is not 0.
Days while_true(const Days& days, const Series& steps);

}  // namespace mimsy
