// Scales and their ticks, and a trace cut down to what shows on them at some size.
#include "mimsy/chart/axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "mimsy/day.h"
#include "mimsy/interrupt.h"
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

XAxis::XAxis(const Chart& chart) : chart_(chart) {
  const double margin = chart.first == chart.last ? 1
                        : !chart.stocks.empty()   ? std::max(0.5, 0.01 * chart.last)
                                                  : 0.01 * (chart.last - chart.first);
  first_ = chart.first - margin;
  last_ = chart.last + margin;
}

std::vector<Tick> XAxis::ticks(size_t most) const {
  const double each = (last_ - first_) / static_cast<double>(most);
  std::vector<Tick> ticks;
  if (!chart_.stocks.empty()) {
    // A date's label takes the room of about 10 letters.
    const size_t letters =
        std::clamp<size_t>(std::ranges::max(chart_.stocks, {}, &std::string::size).size(), 5,
                           kLongestLabel) +
        1;
    const size_t step = chart_.stocks.size() * letters / (10 * most) + 1;
    for (size_t i = 0; i < chart_.stocks.size(); i += step) {
      ticks.push_back(
          {place_of(static_cast<int>(i)), std::string(prefix(chart_.stocks[i], kLongestLabel))});
    }
    return ticks;
  }
  if (chart_.has_steps) {
    for_each_multiple(round_step(std::max(each, 1.0)), first_, last_, [&](long double step) {
      const auto x = static_cast<int>(step);
      ticks.push_back({place_of(x), std::to_string(x), x == 0});
    });
    return ticks;
  }
  const Span step = date_step(each);
  for (const Day day : round_dates(
           overlap({}, {static_cast<Day>(std::ceil(first_)), static_cast<Day>(last_)}), step)) {
    ticks.push_back({place_of(day), date_label(day, step, ticks.empty())});
  }
  return ticks;
}

YAxis::YAxis(const Panel& panel)
    : is_logarithmic_(panel.is_logarithmic),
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
  std::vector<Tick> ticks;
  if (!is_logarithmic_) {
    const long double step = round_step(each);
    for_each_multiple(step, bottom_, top_, [&](long double y) {
      ticks.push_back({place_of(y), number_label(y, step, std::max(-bottom_, top_)), y == 0});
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
        ticks.push_back({place_of(y), number_label(y, y, y)});
    }
  });
  return ticks;
}

namespace {

// Cuts `items` into spans and visits each. A span grows while belongs(span, next item) is true.
template <class Item, class Belongs, class Visit>
void for_each_span(std::span<const Item> items, Belongs belongs, Visit visit) {
  while (!items.empty()) {
    size_t size = 1;
    while (size < items.size() && belongs(items.first(size), items[size])) ++size;
    visit(items.first(size));
    items = items.subspan(size);
  }
}

class Tracer {
 public:
  Tracer(const Trace& trace, const XAxis& x_axis, const YAxis& y_axis, Position size)
      : trace_(trace), x_axis_(x_axis), y_axis_(y_axis), size_(size) {}

  Position at(int x, double y) const { return {across(x), size_.y * (1 - y_axis_.place_of(y))}; }

  // A gap too narrow to see does not break a line.
  template <class Item, class Visit>
  void for_each_run(const std::vector<Item>& items, Visit visit) const {
    for_each_span(
        std::span(items),
        [&](std::span<const Item> run, const Item& next) {
          return next.x - run.back().x <= trace_.longest_gap ||
                 across(next.x) - across(run.back().x) < 1;
        },
        visit);
  }

  std::vector<Position> line(std::span<const Spot> run) const {
    std::vector<Position> line;
    for_each_column(run, [&](std::span<const Spot> column) {
      auto [first, second] = std::minmax_element(
          column.begin(), column.end(), [](const Spot& a, const Spot& b) { return a.y < b.y; });
      if (second < first) std::swap(first, second);
      line.push_back(at(first->x, first->y));
      if (second != first) line.push_back(at(second->x, second->y));
    });
    return line;
  }

  std::vector<Position> band(std::span<const Spread> run) const {
    std::vector<Position> top;
    std::vector<Position> bottom;
    for_each_column(run, [&](std::span<const Spread> column) {
      top.push_back(at(column.front().x, std::ranges::max(column, {}, &Spread::high).high));
      bottom.push_back(at(column.front().x, std::ranges::min(column, {}, &Spread::low).low));
    });
    top.insert(top.end(), bottom.rbegin(), bottom.rend());
    return top;
  }

 private:
  double across(int x) const { return size_.x * x_axis_.place_of(x); }

  template <class Item, class Visit>
  void for_each_column(std::span<const Item> run, Visit visit) const {
    for_each_span(
        run,
        [&](std::span<const Item> column, const Item& next) {
          return std::floor(across(next.x)) == std::floor(across(column.front().x));
        },
        visit);
  }

  const Trace& trace_;
  const XAxis& x_axis_;
  const YAxis& y_axis_;
  Position size_;
};

}  // namespace

Strokes strokes_of(const Trace& trace, const XAxis& x_axis, const YAxis& y_axis, Position size,
                   double grain) {
  const Tracer tracer(trace, x_axis, y_axis, size);
  Strokes strokes;
  std::set<std::pair<int, int>> marked;
  const auto mark = [&](const Spot& spot) {
    check_interrupt();
    const Position position = tracer.at(spot.x, spot.y);
    if (marked.emplace(position.x / grain, position.y / grain).second)
      strokes.marks.push_back(position);
  };
  if (trace.longest_gap == 0) {
    for (const Spot& spot : trace.spots) mark(spot);
    return strokes;
  }
  tracer.for_each_run(trace.spots, [&](std::span<const Spot> run) {
    std::vector<Position> line = tracer.line(run);
    if (line.size() == 1) return mark(run.front());
    strokes.lines.push_back(std::move(line));
  });
  tracer.for_each_run(trace.spreads, [&](std::span<const Spread> run) {
    strokes.bands.push_back(tracer.band(run));
  });
  return strokes;
}

}  // namespace mimsy::chart
