// The median of each window.
#pragma once

#include "mimsy/series/windows.h"

namespace mimsy {

Series median(const Series& series, Window window);

}  // namespace mimsy
