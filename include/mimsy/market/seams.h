// What happens where newly loaded prices meet stored ones.
//
// A vendor scales all earlier adjusted prices at each dividend, so two downloads are on different
// scales. A *seam* is the ratio between them, by which the prices before its day are divided.
#pragma once

#include <optional>

#include "mimsy/market/restatement.h"
#include "mimsy/market/splits.h"

namespace mimsy {

struct Download {
  Prices prices;
  Series dividends;  // the dividends that came with the prices
  Series splits;
  bool lists_dividends;  // so a day with no listed dividend is known to have had none
  bool closes_have_dividends;
  bool closes_have_splits;  // as far as is known
};

struct Join {
  Day day;  // the day of the first price after the join
  double seam;
  // Whether the two sides have a day in common. The seam then multiplies any seam already there.
  bool has_overlap;
  // Whether a dividend or a small split could have been lost at the join, or counted twice.
  bool is_unverified = false;
  // Whether the closes jump at the join as at a split, which may yet be put on record.
  bool is_step = false;
};

// These two give a join for each end of the download beyond which there are stored prices.
std::vector<Join> adjusted_joins(const Prices& stored, const Download& download);
// `dividends_in_stored` is the series of kDividendsInCloseColumn. Closes that contain no dividends
// have no join where they overlap.
std::vector<Join> close_joins(const Series& stored, const Series& dividends_in_stored,
                              const Download& download);

// Tells whether new numbers for a stock are in the same shares as those that are stored.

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
