// Works out what was known of a filed property on each day.
#include "mimsy/market/filings.h"

#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

struct Frequency {
  double days;      // from one period to the next
  int longest_gap;  // between periods that still counts as this frequency
  int months;       // 0 if a period is shorter than one
  int life;         // the days for which a period counts, if no later one comes
};

constexpr auto kFrequencies = std::to_array<Frequency>({{1, 4, 0, 10},
                                                        {7, 20, 0, 30},
                                                        {30.44, 60, 1, 90},
                                                        {91.31, 135, 3, 200},
                                                        {182.62, 270, 6, 365},
                                                        {365.25, kLastDay, 12, 550}});

// The periods of one property that have been filed so far. Nothing in it comes from later versions,
// not even its frequency, so that loading those changes no earlier value.
class KnownPeriods {
 public:
  KnownPeriods(const Filed& filed, const Periods& wanted)
      : wanted_(wanted),
        expires_(filed.expires),
        is_annual_(filed.property.ends_with(kAnnualSuffix)) {
    periods_.reserve(filed.versions.size());
  }

  void add(const Version& version, double value) {
    const auto place = periods_.empty() || periods_.back().end < version.period
                           ? periods_.end()
                           : std::ranges::lower_bound(periods_, version.period, {}, &Period::end);
    if (place == periods_.end() || place->end != version.period) {
      periods_.insert(place, {version.period, version.known, value});
    } else if (!wanted_.is_first_reported) {
      place->value = value;
    }
  }

  // The value, or NaN, and the last day on which it counts.
  std::pair<double, Day> current() const {
    const Frequency* frequency = find_frequency();
    const int life =
        expires_ != 0 ? expires_ : (frequency != nullptr ? *frequency : kFrequencies.back()).life;
    return {wanted_.is_trailing() ? fold(frequency) : value_at(wanted_.back, frequency),
            std::min(periods_.back().first_known + life, kLastDay)};
  }

 private:
  struct Period {
    Day end;
    Day first_known;
    double value;
  };

  // It goes by the middle one of the latest gaps, so a missing or an odd period does not change it.
  // Null while there is only one period to go by.
  const Frequency* find_frequency() const {
    if (is_annual_) return &kFrequencies.back();
    const size_t count = std::min<size_t>(periods_.size() - 1, 5);
    if (count == 0) return nullptr;
    const auto has_half = [&](const Frequency& frequency) {
      size_t fitting = 0;
      for (size_t i = periods_.size() - count; i < periods_.size(); ++i)
        fitting += periods_[i].end - periods_[i - 1].end <= frequency.longest_gap ? 1 : 0;
      return 2 * fitting >= count;
    };
    return &*std::ranges::find_if(kFrequencies, has_half);
  }

  // Periods are counted by the calendar, so one that is missing has no value. Days are just
  // counted.
  double value_at(int back, const Frequency* frequency) const {
    if (back == 0) return periods_.back().value;
    if (frequency == nullptr) return NAN;
    const bool has_so_many = std::cmp_less(back, periods_.size());
    if (frequency == kFrequencies.data()) return has_so_many ? periods_.rbegin()[back].value : NAN;
    const double target = periods_.back().end - back * frequency->days;
    const auto is_near = [&](const Period& period) {
      return std::abs(period.end - target) < frequency->days / 2;
    };
    if (has_so_many && is_near(periods_.rbegin()[back])) return periods_.rbegin()[back].value;
    const auto found =
        std::ranges::upper_bound(periods_, target - frequency->days / 2, {},
                                 [](const Period& period) { return 1.0 * period.end; });
    return found != periods_.end() && is_near(*found) ? found->value : NAN;
  }

  // How many periods fill the trailing window, or 0 if they are too long for its unit.
  int count_in_window(const Frequency* frequency) const {
    if (wanted_.months == 0) return wanted_.count;
    const int months = wanted_.count * wanted_.months;
    const bool fits = frequency != nullptr && frequency->months != 0 &&
                      frequency->months <= std::max(wanted_.months, 3) &&
                      months % frequency->months == 0;
    return fits ? months / frequency->months : 0;
  }

  double fold(const Frequency* frequency) const {
    using enum Periods::Fold;
    const int count = count_in_window(frequency);
    double result = NAN;
    for (int i = 0; i < count; ++i) {
      const double value = value_at(wanted_.back + i, frequency);
      if (std::isnan(value)) return NAN;
      result = i == 0                                               ? value
               : wanted_.fold == kMin                               ? std::min(result, value)
               : wanted_.fold == kMax                               ? std::max(result, value)
               : exceeds(result, -value) || exceeds(-value, result) ? result + value
                                                                    : 0;
    }
    return wanted_.fold == kAverage ? result / count : result;
  }

  const Periods& wanted_;
  int expires_;
  bool is_annual_;
  PooledVector<Period> periods_;  // in order
};

// Each step's value, from its day until the next step's, on those of `days`.
Series fill_steps(std::span<const Day> starts, std::span<const double> values, const Days& days) {
  const Indexes places = days.indexes_of(Days::of(starts));
  const auto end_of = [&](size_t step) {
    return step + 1 < starts.size() ? places[step + 1] : days.size();
  };
  Values filled(days.size());
  size_t first = days.size();
  size_t end = 0;
  size_t count = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    const size_t length = end_of(i) - places[i];
    fill_with({filled.data() + places[i], length}, values[i]);
    if (length == 0 || !std::isfinite(values[i])) continue;
    first = std::min<size_t>(first, places[i]);
    end = end_of(i);
    count += length;
  }
  if (count == 0) return {};
  const Series steps = Series{days, filled}.slice(first, end);
  return count == steps.size() ? steps : keep_finite(steps.days, steps.values);
}

}  // namespace

std::optional<Measure> measure_of_filed(std::string_view property) {
  std::string name = lower(property);
  const std::vector<std::string_view> words = split(name, "_");
  const auto has_word = [&](std::string_view list) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return is_in_list(word, list); });
  };
  if (has_word("growth pct percent percentage yield ratio")) return {};
  if (name.starts_with("eps") ||
      has_word(
          "eps dps bvps tbvps sps cfps fcfps price reportedeps estimatedeps basiceps dilutedeps"))
    return Measure::kPerShare;
  const bool has_shares = name.starts_with("shares") || has_word("shares");
  std::erase(name, '_');
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (has("pershare")) return Measure::kPerShare;
  return has_shares || has("sharesout") || has("shsout") ? std::optional(Measure::kShares)
                                                         : std::nullopt;
}

Series as_known(const Filed& filed, const Periods& periods, const Splits& splits,
                const Days& days) {
  if (days.empty()) return {};
  const std::optional<Measure> measure =
      splits.empty() ? std::nullopt : measure_of_filed(filed.property);
  KnownPeriods known(filed, periods);
  PooledVector<Day> starts;
  PooledVector<double> values;
  const std::span versions = filed.versions;
  for (size_t i = 0; i < versions.size() && versions[i].known < days.last(); ++i) {
    const Version& version = versions[i];
    const double growth = measure ? split_factor_since(splits, version.shares_of) : 1;
    known.add(version,
              measure == Measure::kShares ? version.value * growth : version.value / growth);
    // The version counts from the day after it was known, until the day of the next.
    const Day until = i + 1 < versions.size() ? versions[i + 1].known : kLastDay;
    if (until == version.known || until < days.first()) continue;
    if (i % 1024 == 1023) check_interrupt();
    const auto [value, last] = known.current();
    starts.push_back(version.known + 1);
    values.push_back(last > version.known ? value : NAN);
    if (last <= version.known || last >= until) continue;
    starts.push_back(last + 1);
    values.push_back(NAN);
  }
  return starts.empty() ? Series() : fill_steps(starts, values, days);
}

}  // namespace mimsy
