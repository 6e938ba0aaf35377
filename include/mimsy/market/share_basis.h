// Tells whether new numbers for a stock are in the same shares as those that are stored.
#pragma once

#include <optional>

#include "mimsy/market/splits.h"

namespace mimsy {

// On `day`, the new close is `ratio` times what the stored ones imply.
struct BasisChange {
  Day day;
  double ratio;
  // The last stored day that may be in other shares.
  Day until;
  // Whether stored closes in other shares lie beyond the ends of the new ones.
  bool leaves_old_basis;
};

// Gives nothing if the stored and loaded closes agree, or differ only as corrections do. `stored`
// must reach one close beyond each end of `loaded`, where there is such a close.
std::optional<BasisChange> find_basis_change(const Series& stored, const Series& loaded,
                                             const Splits& splits);

// The dividends that a vendor's adjusted close implies on `days`, in the shares of `close`.
Series implied_dividends(const Series& close, const Series& adjusted, const Days& days);

// The ratio of a split that `loaded` dividends contain, as the `known` ones show, if any.
std::optional<double> find_hidden_split(const Series& known, const Series& loaded);

}  // namespace mimsy
