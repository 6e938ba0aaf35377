// Finds what looks wrong in a stock's history.
#pragma once

#include <functional>
#include <string>

#include "mimsy/market/splits.h"

namespace mimsy {

struct Finding {
  Day day;
  std::string_view problem;  // one of a few fixed phrases
  std::string detail;        // the rest of a sentence that starts with the symbol
};
using Findings = std::vector<Finding>;

// Reports jumps in the restated closes that look like errors. The restated volumes are read only if
// a jump needs them, since a real crash comes with heavy trading and a split does not.
void check_steps(const Series& close, const Splits& splits, const std::function<Series()>& volumes,
                 Findings& findings);
void check_gaps(const Days& days, Findings& findings);
void check_ranges(const Series& high, const Series& low, Findings& findings);
void check_dividends(const Series& close, const Series& dividends, Findings& findings);

}  // namespace mimsy
