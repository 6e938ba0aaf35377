// Looking closer at a chart.
#include "mimsy/chart/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "mimsy/chart/axes.h"
#include "mimsy/chart/panels.h"
#include "mimsy/day.h"

namespace mimsy::chart {
namespace {

template <class Item>
std::span<const Item> between(const std::vector<Item>& items, int first, int last) {
  return {std::ranges::lower_bound(items, first, {}, &Item::x),
          std::ranges::upper_bound(items, last, {}, &Item::x)};
}

template <class Item>
void keep_between(std::vector<Item>& items, int first, int last) {
  std::erase_if(items, [&](const Item& item) { return item.x < first || item.x > last; });
}

std::string shown_number(double value, const Panel& panel) {
  const double size = std::abs(value);
  return fmt::format("{:.{}g}{}", value + 0,
                     size >= 1e5 && size < 1e15 ? static_cast<int>(std::log10(size)) + 1
                     : panel.is_percent         ? 5
                                                : 6,
                     panel.is_percent ? "%" : "");
}

std::string shown_at(const Trace& trace, const Panel& panel, int x) {
  const std::span<const Spot> spots =
      trace.shape == Trace::Shape::kLevel ? std::span(trace.spots) : between(trace.spots, x, x);
  if (spots.empty()) return "";
  const auto shown = [&](double value) { return shown_number(value, panel); };
  const auto [least, most] = std::ranges::minmax(spots, {}, &Spot::y);
  if (least.y != most.y) return fmt::format("{} to {}", shown(least.y), shown(most.y));
  const std::span<const Spread> spreads = between(trace.spreads, x, x);
  if (spreads.empty()) return shown(most.y);
  if (trace.shape != Trace::Shape::kCandles) {
    return fmt::format("{} ({} to {})", shown(most.y), shown(spreads[0].low),
                       shown(spreads[0].high));
  }
  return fmt::format("O {}  H {}  L {}  C {}", shown(between(trace.opens, x, x)[0].y),
                     shown(spreads[0].high), shown(spreads[0].low), shown(most.y));
}

std::optional<int> nearest_x(const Chart& chart, int x) {
  std::optional<int> nearest;
  const auto consider = [&](int other) {
    if (!nearest || std::abs(other - x) < std::abs(*nearest - x)) nearest = other;
  };
  for (const Panel& panel : chart.panels) {
    for (const Trace& trace : panel.traces) {
      if (trace.shape == Trace::Shape::kLevel) continue;
      const auto next = std::ranges::lower_bound(trace.spots, x, {}, &Spot::x);
      if (next != trace.spots.end()) consider(next->x);
      if (next != trace.spots.begin()) consider(next[-1].x);
    }
  }
  return nearest;
}

}  // namespace

Chart part_of(const Chart& chart, double from, double to, const std::set<size_t>& hidden) {
  Chart part = chart;
  part.maps.clear();
  if (chart.panels.empty()) return part;
  const XAxis whole(chart);
  part.first = std::clamp(whole.x_at(from), chart.first, chart.last);
  part.last = std::clamp(whole.x_at(to), part.first, chart.last);
  size_t number = 0;
  for (Panel& panel : part.panels) {
    for (Trace& trace : panel.traces) {
      trace.is_hidden = hidden.contains(number++);
      if (trace.shape == Trace::Shape::kLevel && !trace.is_hidden) continue;
      const int last = trace.is_hidden ? INT32_MIN : part.last;
      keep_between(trace.spots, part.first, last);
      keep_between(trace.spreads, part.first, last);
      keep_between(trace.opens, part.first, last);
    }
    measure(panel);
    panel.is_logarithmic = panel.is_logarithmic && panel.most > 10 * panel.least;
  }
  return part;
}

Readout read_at(const Chart& chart, double place) {
  if (chart.panels.empty()) return {};
  const XAxis x_axis(chart);
  const std::optional<int> x = nearest_x(chart, x_axis.x_at(place));
  if (!x) return {};
  Readout readout{x_axis.place_of(*x), chart.across == Chart::Across::kNames ? chart.names.at(*x)
                                       : chart.across == Chart::Across::kSteps
                                           ? fmt::format("step {}", *x)
                                           : format_day(*x)};
  for (const Panel& panel : chart.panels) {
    for (const Trace& trace : panel.traces) {
      std::string value = shown_at(trace, panel, *x);
      if (!value.empty())
        readout.lines.push_back({trace.label, trace.colour.value_or(kGrey), std::move(value)});
    }
  }
  return readout;
}

}  // namespace mimsy::chart
