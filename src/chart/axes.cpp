// Scales and their ticks.
#include "mimsy/chart/axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "mimsy/day.h"
#include "mimsy/text.h"

namespace mimsy::chart {
namespace {

constexpr size_t kLongestLabel = 16;

// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
long double round_step(long double rough) {
  const long double power = std::pow(10.0L, std::floor(std::log10(rough)));
  return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

// Writes enough digits to tell `value` from a tick `step` away. `size` chooses k, M, B or T.
std::string number_label(long double value, long double step, long double size) {
  if (std::abs(value) < step / 2) return "0";
  if (size >= 1e15 || size < 1e-4) {
    const int digits =
        static_cast<int>(std::floor(std::log10(std::abs(value))) - std::floor(std::log10(step))) +
        1;
    return fmt::format("{:.{}g}", value, std::max(digits, 1));
  }
  const int thousands = size < 1e4 ? 0 : static_cast<int>(std::log10(size) + 1e-9) / 3;
  const long double unit = std::pow(1000.0L, thousands);
  const int decimals = std::max(0, static_cast<int>(-std::floor(std::log10(step / unit) + 1e-9)));
  return fmt::format("{:.{}f}{}", value / unit, decimals,
                     std::array{"", "k", "M", "B", "T"}.at(thousands));
}

template <class Visit>
void for_each_multiple(long double step, long double low, long double high, Visit visit) {
  const long double first = std::ceil(low / step);
  for (int i = 0; (first + i) * step <= high; ++i) visit((first + i) * step);
}

std::string date_label(Day day, Span step, bool is_first) {
  const std::string_view month = month_name(month_of(day)).substr(0, 3);
  if (step.months >= 12) return std::to_string(year_of(day));
  if (step.months > 0) return fmt::format("{} {}", month, year_of(day));
  const std::string label = fmt::format("{} {}", unsigned{to_date(day).day()}, month);
  return is_first || year_of(day) != year_of(day - step.days)
             ? fmt::format("{} {}", label, year_of(day))
             : label;
}

std::vector<Day> round_dates(DayRange range, Span step) {
  std::vector<Day> days;
  const int month = year_of(range.first) * 12 + month_of(range.first) - 1;
  const int start = step.months == 0 ? 0 : (month + step.months - 1) / step.months * step.months;
  Day day = step.months == 0 ? range.first - range.first % step.days
                             : make_day(start / 12, start % 12 + 1, 1).value_or(kLastDay + 1);
  for (; day <= range.last; day = add_span(day, step)) {
    if (day >= range.first) days.push_back(day);
  }
  return days;
}

Span date_step(double days_each) {
  for (const int days : {1, 2, 7, 14}) {
    if (days >= days_each) return {0, days};
  }
  for (const int months : {1, 2, 3, 6}) {
    if (months * 30.4 >= days_each) return {months, 0};
  }
  return {12 * static_cast<int>(round_step(std::max(days_each / 365.25, 1.0))), 0};
}

}  // namespace

XAxis::XAxis(const Chart& chart)
    : chart_(chart), first_(distance_to(chart.first)), last_(distance_to(chart.last)) {
  // There is room for half a bar at each end.
  const double least_margin = chart.across == Chart::Across::kSteps ? 0.1 : 0.6;
  const double margin = first_ == last_ ? 1 : std::max(least_margin, 0.01 * (last_ - first_));
  first_ -= margin;
  last_ += margin;
}

double XAxis::distance_to(int x) const {
  const int weeks = x / 7;
  return chart_.across == Chart::Across::kWeekdays ? 5 * weeks + std::min(x % 7, 5) : x;
}

int XAxis::x_at(double place) const {
  const auto distance = static_cast<int>(std::lround(std::lerp(first_, last_, place)));
  return chart_.across == Chart::Across::kWeekdays ? distance / 5 * 7 + distance % 5 : distance;
}

std::vector<Tick> XAxis::ticks(size_t most) const {
  const double each = (x_at(1) - x_at(0)) / static_cast<double>(most);
  std::vector<Tick> ticks;
  if (chart_.across == Chart::Across::kNames) {
    // A date's label takes the room of about 10 letters.
    const size_t letters =
        std::clamp<size_t>(std::ranges::max(chart_.names, {}, &std::string::size).size(), 3,
                           kLongestLabel) +
        1;
    const auto step =
        static_cast<int>((chart_.last - chart_.first + 1) * letters / (10 * most) + 1);
    for (int i = chart_.first; i <= chart_.last; i += step)
      ticks.push_back({place_of(i), std::string(prefix(chart_.names.at(i), kLongestLabel))});
    return ticks;
  }
  if (chart_.across == Chart::Across::kSteps) {
    for_each_multiple(round_step(std::max(each, 1.0)), first_, last_, [&](long double step) {
      const auto x = static_cast<int>(step);
      ticks.push_back({place_of(x), std::to_string(x), x == 0});
    });
    return ticks;
  }
  const Span step = date_step(each);
  for (const Day day : round_dates(overlap({}, {x_at(0), x_at(1)}), step)) {
    const double place = place_of(day);
    // A weekend that takes no room has its Monday's place.
    if (!ticks.empty() && ticks.back().place == place) ticks.pop_back();
    if (place >= 0 && place <= 1) ticks.push_back({place, date_label(day, step, ticks.empty())});
  }
  return ticks;
}

YAxis::YAxis(const Panel& panel)
    : is_logarithmic_(panel.is_logarithmic),
      is_percent_(panel.is_percent),
      bottom_(is_logarithmic_ ? std::log10(panel.least) : panel.least),
      top_(is_logarithmic_ ? std::log10(panel.most) : panel.most) {
  const long double size = std::max(std::abs(bottom_), std::abs(top_));
  const long double margin = top_ - bottom_ > 1e-11 * size ? (top_ - bottom_) / 20
                             : size == 0                   ? 1
                                                           : size / 10;
  bottom_ -= margin;
  top_ += margin;
}

double YAxis::place_of(long double y) const {
  return static_cast<double>(((is_logarithmic_ ? std::log10(y) : y) - bottom_) / (top_ - bottom_));
}

std::vector<Tick> YAxis::ticks(size_t most) const {
  const long double each = (top_ - bottom_) / most;
  const char* sign = is_percent_ ? "%" : "";
  std::vector<Tick> ticks;
  if (!is_logarithmic_) {
    const long double step = round_step(each);
    for_each_multiple(step, bottom_, top_, [&](long double y) {
      ticks.push_back(
          {place_of(y), number_label(y, step, std::max(-bottom_, top_)) + sign, y == 0});
    });
    return ticks;
  }
  const std::vector<int> factors = each <= 0.34  ? std::vector{1, 2, 5}
                                   : each <= 0.5 ? std::vector{1, 3}
                                                 : std::vector{1};
  for_each_multiple(round_step(std::max(each, 1.0L)), bottom_ - 1, top_, [&](long double exponent) {
    for (const int factor : factors) {
      const long double y = factor * std::pow(10.0L, exponent);
      if (place_of(y) >= 0 && place_of(y) <= 1)
        ticks.push_back({place_of(y), number_label(y, y, y) + sign});
    }
  });
  return ticks;
}

}  // namespace mimsy::chart
