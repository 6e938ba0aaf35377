// What happens where newly loaded prices meet stored ones.
//
// A vendor scales all earlier adjusted prices at each dividend, so two downloads are on different
// scales. A *seam* is the ratio between them, by which the prices before its day are divided.
#pragma once

#include "mimsy/market/restatement.h"

namespace mimsy {

struct Download {
  Prices prices;
  Series dividends;  // that came with them
  Series splits;
  bool lists_dividends;  // so that a day with none has none
  bool closes_have_dividends;
  bool closes_have_splits;  // as far as is known
};

struct Join {
  Day day;  // of the first price after it
  double seam;
  // With a day in common, the seam is measured, and comes on top of any that was there.
  bool has_overlap;
  // Whether a dividend or a small split could have been lost in it, or counted twice.
  bool is_blind = false;
  // Whether the closes step there as at a split, which may yet be put on record.
  bool is_step = false;
};

// Each gives a join for either end of the download at which there are stored prices.
std::vector<Join> adjusted_joins(const Prices& stored, const Download& download);
// `dividends_in_stored` is the steps of that column. Plain closes that overlap have no join.
std::vector<Join> close_joins(const Series& stored, const Series& dividends_in_stored,
                              const Download& download);

}  // namespace mimsy
