// A panel's traces, cut down to what shows at some size.
#include "mimsy/chart/strokes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "mimsy/day.h"
#include "mimsy/interrupt.h"

namespace mimsy::chart {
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

// What one candle stands for.
struct CandleUnit {
  int of(Day day) const {
    return months == 0 ? day / days : (12 * year_of(day) + month_of(day) - 1) / months;
  }

  const char* name;
  int days;
  int months;
};

const CandleUnit& candle_unit(const XAxis& x_axis, double width, double grain) {
  static constexpr auto kUnits = std::to_array<CandleUnit>({{"", 1, 0},
                                                            {"weekly", 7, 0},
                                                            {"monthly", 28, 1},
                                                            {"quarterly", 91, 3},
                                                            {"yearly", 364, 12}});
  return *std::find_if(kUnits.begin(), kUnits.end() - 1, [&](const CandleUnit& unit) {
    return width * (x_axis.place_of(unit.days) - x_axis.place_of(0)) >= grain;
  });
}

// A bar takes this much of the room that it has.
constexpr double kBarFill = 0.76;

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

  // Where a panel has several traces of bars, each has a lane.
  std::vector<Box> bars(size_t lane, size_t lanes) const {
    const double room = room_between(trace_.spots);
    const double width = std::max(kBarFill * room / static_cast<double>(lanes), 1.0);
    std::vector<Box> bars;
    for_each_column(std::span(trace_.spots), [&](std::span<const Spot> column) {
      const auto [low, high] = std::ranges::minmax(column, {}, &Spot::y);
      const double middle = room < 1 ? std::floor(across(low.x)) + 0.5 : across(low.x);
      const double left =
          middle + width * (static_cast<double>(lane) - static_cast<double>(lanes) / 2);
      bars.push_back(
          {left, left + width, at(0, std::min(low.y, 0.0)).y, at(0, std::max(high.y, 0.0)).y});
    });
    return bars;
  }

  std::vector<Box> candles(const CandleUnit& unit) const {
    const double room = std::max(room_between(trace_.spots), across(unit.days) - across(0));
    std::vector<Box> candles;
    size_t first = 0;
    for_each_span(
        std::span(trace_.spreads),
        [&](std::span<const Spread> days, const Spread& next) {
          return unit.of(next.x) == unit.of(days[0].x);
        },
        [&](std::span<const Spread> days) {
          const double open = trace_.opens[first].y;
          const double close = trace_.spots[(first += days.size()) - 1].y;
          const double middle = (across(days.front().x) + across(days.back().x)) / 2;
          const double half = kBarFill * room / 2;
          candles.push_back({middle - half, middle + half, at(0, open).y, at(0, close).y,
                             at(0, std::ranges::max(days, {}, &Spread::high).high).y,
                             at(0, std::ranges::min(days, {}, &Spread::low).low).y, close < open});
        });
    return candles;
  }

 private:
  // The usual distance from one spot to the next, up to a limit that keeps a few bars slim.
  double room_between(std::span<const Spot> spots) const {
    const double unit = size_.x * x_axis_.unit();
    std::vector<double> gaps;
    for (size_t i = 1; i < spots.size() && trace_.longest_gap != 0; ++i)
      gaps.push_back(across(spots[i].x) - across(spots[i - 1].x));
    std::ranges::sort(gaps);
    return std::min(gaps.empty() ? unit : gaps[gaps.size() / 4], size_.x / 5);
  }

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

Strokes lines_and_marks(const Trace& trace, const Tracer& tracer, double grain) {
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
    if (trace.shape == Trace::Shape::kArea) {
      std::vector<Position>& band = strokes.bands.emplace_back(line);
      band.insert(band.end(), {tracer.at(run.back().x, 0), tracer.at(run.front().x, 0)});
    }
    strokes.lines.push_back(std::move(line));
  });
  tracer.for_each_run(trace.spreads, [&](std::span<const Spread> run) {
    strokes.bands.push_back(tracer.band(run));
  });
  return strokes;
}

}  // namespace

std::vector<Strokes> strokes_of(const Panel& panel, const XAxis& x_axis, Position size,
                                double grain) {
  using enum Trace::Shape;
  const YAxis y_axis(panel);
  const auto lanes = static_cast<size_t>(std::ranges::count(panel.traces, kBars, &Trace::shape));
  size_t lane = 0;
  std::vector<Strokes> all;
  for (const Trace& trace : panel.traces) {
    const Tracer tracer(trace, x_axis, y_axis, size);
    Strokes& strokes = all.emplace_back();
    if (trace.shape == kBars) {
      strokes.bars = tracer.bars(lane++, lanes);
    } else if (trace.shape == kCandles) {
      strokes.candles = tracer.candles(candle_unit(x_axis, size.x, grain));
    } else if (trace.shape != kLevel) {
      strokes = lines_and_marks(trace, tracer, grain);
    } else if (!trace.spots.empty()) {
      const double y = tracer.at(0, trace.spots.front().y).y;
      strokes.lines.push_back({{0, y}, {size.x, y}});
    }
  }
  return all;
}

std::string label_of(const Trace& trace, const XAxis& x_axis, double width, double grain) {
  if (trace.shape != Trace::Shape::kCandles) return trace.label;
  const CandleUnit& unit = candle_unit(x_axis, width, grain);
  return unit.days == 1 ? trace.label : fmt::format("{} ({} candles)", trace.label, unit.name);
}

}  // namespace mimsy::chart
