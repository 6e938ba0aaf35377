// Works out a tear sheet, a factor at a time, and within that a date at a time.
#include "mimsy/sinks/factor_sheet.h"

#include <fmt/format.h>

#include <cfloat>
#include <deque>

#include "mimsy/interrupt.h"
#include "mimsy/series/calendar.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/sorting.h"
#include "mimsy/sinks/standings.h"
#include "mimsy/sinks/summary.h"

namespace mimsy {

// One horizon's figures for each date. NaN is no value.
struct DailyScores {
  DailyScores(size_t dates, size_t quantiles, size_t stocks)
      : ic(dates, NAN), tops(dates, Bits(words_for(stocks))), covered(dates), eligible(dates) {
    while (means.size() < quantiles) means.emplace_back(dates, NAN);
  }

  Values ic;
  std::vector<Values> means;  // of each quantile's returns
  std::vector<Bits> tops;     // the stocks in the last quantile
  // How many stocks have a return to come, with the factor and in all.
  std::vector<uint32_t> covered;
  std::vector<uint32_t> eligible;
};

namespace {

// The mean share of the top quantile that was not in it on the last date a horizon or more before.
double turnover_of(const DailyScores& scores, std::span<const uint32_t> places, size_t horizon) {
  Total shares;
  std::optional<size_t> before;
  for (size_t date = 0, next = 0; date < places.size(); ++date) {
    check_interrupt();
    for (; places[next] + horizon <= places[date]; ++next) {
      if (!std::isnan(scores.means.back()[next])) before = next;
    }
    if (!before || std::isnan(scores.means.back()[date])) continue;
    Bits fresh = scores.tops[date];
    for (size_t i = 0; i < fresh.size(); ++i) fresh[i] &= ~scores.tops[*before][i];
    shares += {
        static_cast<double>(count_bits(fresh)) / static_cast<double>(count_bits(scores.tops[date])),
        1};
  }
  return shares.mean();
}

double coverage_of(const DailyScores& scores) {
  Total stocks;
  for (size_t date = 0; date < scores.covered.size(); ++date) {
    if (scores.covered[date] != 0) {
      stocks +=
          {static_cast<double>(scores.covered[date]), static_cast<double>(scores.eligible[date])};
    }
  }
  return stocks.mean();
}

}  // namespace

class FactorSheet::Scorer {
 public:
  Scorer(const FactorSheet& sheet, size_t factor)
      : sheet_(sheet), factor_(factor), delay_(sheet.analysis_.starts_at_close ? 0 : 1) {
    while (scores_.size() < sheet.analysis_.horizons.size())
      scores_.emplace_back(sheet.dates_.size(), sheet.analysis_.quantiles, sheet.listings_.size());
  }

  // Only the main thread can read a temporary file, so it fetches the values for a block of dates.
  void score(const RunJobs& run_jobs) {
    constexpr size_t kDatesInJob = 16;
    const Days& all = sheet_.dates_;
    const size_t room = memory_account.left() / 8 /
                        (2 * sizeof(double) * std::max<size_t>(sheet_.listings_.size(), 1));
    const size_t block = sheet_.tape_.spilled() ? std::max(room, kDatesInJob) : all.size();
    for (size_t begin = 0; begin < all.size(); begin += block) {
      const size_t end = std::min(begin + block, all.size());
      fetch(all.slice(begin, end).range());
      run_jobs((end - begin + kDatesInJob - 1) / kDatesInJob, [&](size_t job) {
        const size_t first = begin + job * kDatesInJob;
        score_dates(first, std::min(first + kDatesInJob, end));
      });
    }
  }

  void report(const TakeRow& take) const {
    const Days& dates = sheet_.dates_;
    const Indexes places = sheet_.calendar_.indexes_of(dates);
    for (size_t i = 0; i < scores_.size(); ++i) {
      const DailyScores& scores = scores_[i];
      const int horizon = sheet_.analysis_.horizons[i];
      const auto give = [&](std::string_view statistic, double value) {
        take(factor_, horizon, statistic, value);
      };
      const auto t_of = [&](const Series& daily) {
        return daily.days.empty() ? NAN : t_statistic(daily, sheet_.calendar_, horizon);
      };
      const Series ic = keep_finite(dates, scores.ic);
      const double mean = total_of(ic.values).mean();
      give("ic", mean);
      give("ic_ir", ic.days.empty()
                        ? NAN
                        : mean / SpreadFold::of(ic.values.span()).deviation().value_or(NAN));
      give("ic_t", t_of(ic));
      for (size_t q = 0; q < scores.means.size(); ++q)
        give(fmt::format("q{}", q + 1), total_of(scores.means[q]).mean());
      const Series spread = keep_finite(dates, calculate(Arithmetic::kSubtract, scores.means.back(),
                                                         scores.means.front(), dates.size())
                                                   .values);
      give("spread", total_of(spread.values).mean());
      give("spread_t", t_of(spread));
      give("turnover", turnover_of(scores, places, horizon));
      give("coverage", coverage_of(scores));
    }
  }

 private:
  // A listing's values from its day `first` on.
  struct Fetched {
    size_t listing;
    size_t first;
    const double* growth = nullptr;
    const double* factor = nullptr;
    std::array<Words, 2> spare = {};
  };

  // The stocks that are considered on one date.
  struct Field {
    Indexes listings;
    PooledVector<double> factors;
    std::vector<PooledVector<double>>
        growths;                      // for each horizon; NaN if there is no return to come
    std::vector<uint32_t> uncovered;  // for each horizon, those that have a return and no factor
  };

  void fetch(DayRange dates) {
    fetched_.clear();
    const size_t reach = std::ranges::max(sheet_.analysis_.horizons) + delay_;
    for (size_t i = 0; i < sheet_.listings_.size(); ++i) {
      check_interrupt();
      const auto& [days, considered, is_delisted, place] = sheet_.listings_[i];
      const size_t first = days.count_before(dates.first);
      const size_t end = days.count_before(dates.last + 1);
      if (first == end) continue;
      Fetched& own = fetched_.emplace_back(Fetched{i, first});
      const auto view = [&, start = place + first, stride = days.size()](size_t column, size_t to,
                                                                         Words& spare) {
        return reinterpret_cast<const double*>(
            sheet_.tape_.view(start + column * stride, to - first, spare).data());
      };
      own.growth = view(0, std::min(end + reach, days.size()), own.spare[0]);
      own.factor = view(factor_ + 1, end, own.spare[1]);
    }
  }

  void enter(Field& field, const Fetched& own, size_t day) const {
    const Listing& listing = sheet_.listings_[own.listing];
    const double factor = own.factor[day - own.first];
    const bool has_factor = !std::isnan(factor);
    const size_t start = day + delay_;
    const size_t last = listing.days.size() - 1;
    for (size_t i = 0; i < scores_.size(); ++i) {
      const size_t end = start + sheet_.analysis_.horizons[i];
      const bool has_return = start < last && (end <= last || listing.is_delisted);
      const double growth =
          has_return ? own.growth[std::min(end, last) - own.first] / own.growth[start - own.first]
                     : NAN;
      if (has_factor) field.growths[i].push_back(growth);
      if (!has_factor && std::isfinite(growth)) ++field.uncovered[i];
    }
    if (!has_factor) return;
    field.listings.push_back(own.listing);
    field.factors.push_back(factor);
  }

  // The stocks are gone through once for several dates, whose values share lines of the cache.
  void score_dates(size_t begin, size_t end) {
    const std::vector<Day> dates = sheet_.dates_.slice(begin, end).list();
    std::vector<Field> fields(dates.size());
    for (Field& field : fields) {
      field.growths.resize(scores_.size());
      field.uncovered.resize(scores_.size());
    }
    for (const Fetched& own : fetched_) {
      const Listing& listing = sheet_.listings_[own.listing];
      const Days days = listing.days.between({dates.front(), dates.back()});
      if (days.empty()) continue;
      size_t day = *listing.days.start_of(days);
      size_t place = 0;
      days.for_each([&](Day date) {
        while (dates[place] < date) ++place;
        if (dates[place] == date && listing.considered.contains(date))
          enter(fields[place], own, day);
        ++day;
      });
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      check_interrupt();
      if (!fields[i].factors.empty()) score_date(fields[i], begin + i);
    }
  }

  void score_date(Field& field, size_t date) {
    const Indexes by_factor = order_of(field.factors);
    PooledVector<Standing> standings(by_factor.size());
    bool has_all_standings = false;
    // Where a horizon runs past the calendar, only the stocks that are about to be delisted have
    // returns.
    const size_t days_left =
        sheet_.calendar_.between({sheet_.dates_.at(date) + 1, kLastDay}).size();
    for (size_t i = 0; i < scores_.size() && delay_ + sheet_.analysis_.horizons[i] <= days_left;
         ++i) {
      PooledVector<double>& growths = field.growths[i];
      const auto lacks_return = [&](uint32_t stock) { return !(growths[stock] < DBL_MAX); };
      const bool has_all =
          std::ranges::all_of(growths, [](double growth) { return growth < DBL_MAX; });
      if (!has_all || !has_all_standings) {
        Indexes order = by_factor;
        if (!has_all) std::erase_if(order, lacks_return);
        for_each_standing(field.factors, order,
                          [&](size_t stock, Standing own) { standings[stock] = own; });
      }
      has_all_standings = has_all;
      // Those with no return are sorted to the end, and left off.
      if (!has_all) {
        std::ranges::replace_if(
            growths, [](double growth) { return !(growth < DBL_MAX); }, DBL_MAX);
      }
      Indexes by_growth = order_of(growths);
      while (!by_growth.empty() && lacks_return(by_growth.back())) by_growth.pop_back();
      scores_[i].covered[date] = by_growth.size();
      scores_[i].eligible[date] = by_growth.size() + field.uncovered[i];
      score_horizon(field.listings, standings, growths, by_growth, scores_[i], date);
    }
  }

  static void score_horizon(const Indexes& listings, std::span<const Standing> standings,
                            std::span<const double> growths, const Indexes& by_growth,
                            DailyScores& scores, size_t date) {
    const auto quantiles = static_cast<uint32_t>(scores.means.size());
    const double middle = static_cast<double>(by_growth.size() + 1) / 2;
    PooledVector<Total> returns(quantiles);
    double factor_squares = 0;
    double return_squares = 0;
    double products = 0;
    for_each_standing(growths, by_growth, [&](size_t stock, Standing own) {
      const double x = standings[stock].from_bottom() - middle;
      const double y = own.from_bottom() - middle;
      factor_squares += x * x;
      return_squares += y * y;
      products += x * y;
      const uint32_t quantile = standings[stock].quantile(quantiles);
      returns[quantile - 1] += {growths[stock] - 1, 1};
      scores.tops[date][listings[stock] / 64] |= uint64_t{quantile == quantiles}
                                                 << listings[stock] % 64;
    });
    scores.ic[date] = products / std::sqrt(factor_squares * return_squares);
    for (size_t q = 0; q < quantiles; ++q) scores.means[q][date] = returns[q].mean();
  }

  const FactorSheet& sheet_;
  size_t factor_;
  size_t delay_;                     // in days, from the factor to the start of its return
  std::vector<DailyScores> scores_;  // for each horizon
  std::deque<Fetched> fetched_;
};

// A symbol that comes back after a long gap is another company's.
void FactorSheet::add(const Stock& stock) {
  const Days& all = stock.growth.days;
  calendar_ = calendar_ | all;
  for (const Series& factor : stock.factors) dates_ = dates_ | (factor.days & all);
  std::vector<Day> starts = days_after_long_gaps(all);
  starts.push_back(kLastDay + 1);
  for (Day first = kFirstDay; const Day next : starts) {
    const Series growth = stock.growth.between({std::exchange(first, next), next - 1});
    const Days& days = growth.days;
    if ((days & stock.considered).empty()) continue;
    tape_.reserve((factors_ + 1) * days.size());
    listings_.push_back({days, stock.considered,
                         days.last() < std::max(analysis_.latest, all.last()), tape_.size()});
    const auto append = [&](const Values& values) {
      std::ranges::copy(values.span(),
                        reinterpret_cast<double*>(tape_.extend(values.size()).data()));
    };
    append(growth.values);
    for (const Series& factor : stock.factors) append(factor.spread_over(days));
  }
}

void FactorSheet::finish(const RunJobs& run_jobs, const TakeRow& take) {
  if (tape_.spilled()) tape_.release();
  for (size_t factor = 0; factor < factors_; ++factor) {
    Scorer scorer(*this, factor);
    scorer.score(run_jobs);
    scorer.report(take);
  }
}

}  // namespace mimsy
