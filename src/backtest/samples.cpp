// The samples of a test, and the choice of parameters on them.
#include "mimsy/backtest/samples.h"

#include "mimsy/interrupt.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy::backtest {
namespace {

constexpr Span kMonth{1, 0};

// Of those that tie, the first. One with no Sharpe ratio is chosen only if none has one.
size_t best_trial(std::span<const Statistics> scores) {
  size_t best = 0;
  for (size_t i = 1; i < scores.size(); ++i) {
    const double sharpe = scores[i].sharpe;
    if (std::isnan(scores[best].sharpe) ? !std::isnan(sharpe)
                                        : exceeds(sharpe, scores[best].sharpe))
      best = i;
  }
  return best;
}

}  // namespace

Samples::Samples(const Study& study, const Calendar& calendar)
    : study_(study), calendar_(calendar) {
  using enum Sample::Kind;
  const size_t end = calendar.days.size();
  if (study.walk) {
    add_folds(*study.walk);
  } else if (!study.out_of_sample) {
    samples_ = {{kAll, 0, end}};
    starts_ = {0};
  } else if (const size_t split = calendar.days.count_before(*study.out_of_sample);
             split != 0 && split != end) {
    samples_ = {{kIn, 0, split}, {kOut, split, end}};
    starts_ = {split};
  }
}

// The folds are counted in whole months, from that of the first day.
void Samples::add_folds(const Study::Walk& walk) {
  const Days& days = calendar_.days;
  for (Day from = start_of_period(days.first(), kMonth);; from = add_span(from, walk.testing)) {
    check_interrupt();
    const size_t first = days.count_before(from);
    const size_t split = days.count_before(add_span(from, walk.choosing));
    if (split == days.size()) return;
    if (first == split || (!starts_.empty() && starts_.back() == split)) continue;
    samples_.push_back({Sample::Kind::kIn, first, split});
    starts_.push_back(split);
  }
}

Days Samples::first_days() const {
  std::vector<Day> days;
  for (const Sample& sample : samples_) days.push_back(calendar_.days.at(sample.first));
  for (const size_t start : starts_) days.push_back(calendar_.days.at(start));
  return Days::of(sorted_unique(std::move(days)));
}

void Samples::score(const Stocks& stocks, const RunJobs& run_jobs) {
  const size_t trials = study_.trials.size();
  const size_t count = study_.report == Report::kStatistics ? samples_.size()
                       : trials > 1                         ? starts_.size()
                                                            : 0;
  const std::span wanted = std::span(samples_).first(count);
  for (Sample& sample : wanted) sample.scores.resize(trials);
  run_jobs(count * trials, [&](size_t job) {
    check_interrupt();
    Sample& sample = wanted[job / trials];
    const Stage stage{sample.first, &study_.trials[job % trials].rules};
    const Run run{study_, stocks, calendar_, {&stage, 1}, sample.end};
    sample.scores[job % trials] = statistics_of(run, simulate(run, Report::kStatistics));
  });
  for (Sample& sample : wanted) deflate(sample.scores);
}

std::vector<size_t> Samples::chosen() const {
  std::vector<size_t> trials(starts_.size());
  for (size_t i = 0; i < trials.size(); ++i) trials[i] = best_trial(samples_[i].scores);
  return trials;
}

std::vector<Stage> Samples::final_stages() const {
  std::vector<Stage> stages;
  for (const size_t trial : chosen())
    stages.push_back({starts_[stages.size()], &study_.trials[trial].rules});
  return stages;
}

Days possibly_judged(const Study& study, const Days& own) {
  if (own.empty() || *study.rebalancing == Span{}) return own;
  Days days =
      last_days(own, *study.rebalancing) | own.slice(0, 1) | own.slice(own.size() - 1, own.size());
  if (study.walk) return days | mimsy::first_days(own, kMonth);
  if (!study.out_of_sample) return days;
  const size_t split = own.count_before(*study.out_of_sample);
  return days | own.slice(split, std::min(split + 1, own.size()));
}

}  // namespace mimsy::backtest
