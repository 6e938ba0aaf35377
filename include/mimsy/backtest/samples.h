// Divides the days of a test into those on which parameters are chosen and those on which they are
// tried, and does the choosing.
#pragma once

#include "mimsy/backtest/statistics.h"
#include "mimsy/jobs.h"

namespace mimsy::backtest {

struct Sample {
  enum class Kind { kAll, kIn, kOut };

  Kind kind;
  size_t first;
  size_t end;
  std::vector<Statistics> scores = {};  // for each trial, once they have been run
};

class Samples {
 public:
  // The calendar must have a day.
  Samples(const Study& study, const Calendar& calendar);

  // Whether there are days to try the parameters on, and days before them if they must be chosen.
  bool has_enough_days() const { return !starts_.empty(); }
  // The days on which some run starts.
  Days first_days() const;

  // Runs every trial on every sample. Unless statistics are wanted, it does only what a choice
  // needs.
  void score(const Stocks& stocks, const RunJobs& run_jobs);
  std::span<const Sample> scored() const { return samples_; }

  // These need the scores. There is a chosen trial for each stage of the final run.
  std::vector<size_t> chosen() const;
  std::vector<Stage> final_stages() const;

 private:
  void add_folds(const Study::Walk& walk);

  const Study& study_;
  const Calendar& calendar_;
  // The first of these each choose the parameters of one stage, which starts on that day.
  std::vector<Sample> samples_;
  std::vector<size_t> starts_;
};

// Of a stock's own days, all on which its targets may be judged, whatever the other stocks' days.
Days possibly_judged(const Study& study, const Days& own);

}  // namespace mimsy::backtest
