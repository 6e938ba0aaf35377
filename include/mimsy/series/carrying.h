// Values carried forward onto other days.
#pragma once

#include "mimsy/series/period.h"

namespace mimsy {

// On each of `days`, the latest value of the series that is no older than `limit`, in which a count
// is of `days`.
Series last_known(const Series& series, const Days& days, std::optional<Period> limit = {});

// Those of `days` on which the latest value of `steps` is not 0.
Days while_true(const Days& days, const Series& steps);

}  // namespace mimsy
