// A trace, cut down to what shows at some size.
#include "mimsy/chart/strokes.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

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
