// A tear sheet: how well each of some factors ranks the returns that follow it.
#pragma once

#include "mimsy/jobs.h"
#include "mimsy/series/series.h"
#include "mimsy/sinks/tape.h"

namespace mimsy {

struct Analysis {
  std::vector<int> horizons;  // in the stock's days
  int quantiles = 5;
  bool starts_at_close = false;  // of the factor's own day, and not of the next
  Day latest = kFirstDay;        // a stock that ends before this has been delisted
};

class FactorSheet {
 public:
  struct Stock {
    Series growth;                // what 1 has grown to, on each day of its closes
    Days considered;              // the days that pass the query's condition
    std::vector<Series> factors;  // on some of those
  };
  using TakeRow =
      std::function<void(size_t factor, int horizon, std::string_view statistic, double value)>;

  FactorSheet(Analysis analysis, size_t factors, size_t most_bytes, MakeSpill make_spill)
      : analysis_(std::move(analysis)),
        factors_(factors),
        tape_(most_bytes, std::move(make_spill)) {}

  void add(const Stock& stock);
  // A value may be NaN.
  void finish(const RunJobs& run_jobs, const TakeRow& take);

 private:
  // One company's time under a symbol. The tape has its growth, and then each factor, on all its
  // days.
  struct Listing {
    Days days;
    Days considered;
    bool is_delisted;
    size_t place;
  };
  class Scorer;

  Analysis analysis_;
  size_t factors_;
  Tape tape_;
  std::vector<Listing> listings_;
  Days calendar_;
  Days dates_;  // on which some stock has a factor
};

}  // namespace mimsy
