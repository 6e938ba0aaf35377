// Puts traces whose scales differ in different panels.
#include "mimsy/chart/panels.h"

#include <algorithm>
#include <cmath>

#include "mimsy/series/pointwise.h"

namespace mimsy::chart {
namespace {

// Less of a panel's height than this would flatten a trace.
constexpr double kLeastFit = 0.3;
constexpr double kLogarithmicRatio = 40;

Panel panel_of(std::vector<Trace> traces) {
  Panel panel{std::move(traces), HUGE_VAL, -HUGE_VAL};
  const auto cover = [&](double low, double high) {
    panel.least = std::min(panel.least, low);
    panel.most = std::max(panel.most, high);
  };
  for (const Trace& trace : panel.traces) {
    for (const Spot& spot : trace.spots) cover(spot.y, spot.y);
    for (const Spread& spread : trace.spreads) cover(spread.low, spread.high);
  }
  return panel;
}

bool is_level(const Panel& panel) { return !exceeds(panel.most, panel.least); }

bool is_marks(const Panel& panel) {
  return std::ranges::all_of(panel.traces,
                             [](const Trace& trace) { return trace.longest_gap == 0; });
}

// The share of a joint panel's height that the flatter would have. A level, or marks among a
// line's values, need none.
double fit(const Panel& a, const Panel& b) {
  const auto height = [](double least, double most) {
    return static_cast<long double>(most) - least;
  };
  const long double joint = height(std::min(a.least, b.least), std::max(a.most, b.most));
  const auto share = [&](const Panel& own, const Panel& other) {
    const bool is_inside = own.least >= other.least && own.most <= other.most;
    if (is_level(own) || (is_marks(own) && is_inside)) return 1.0;
    return static_cast<double>(height(own.least, own.most) / joint);
  };
  return std::min(share(a, b), share(b, a));
}

void place(std::vector<Panel>& panels, Panel added) {
  // Of two that fit alike, a level belongs with the later, which was written nearer to it.
  Panel* best = nullptr;
  for (Panel& panel : panels) {
    if (best == nullptr || fit(panel, added) >= fit(*best, added)) best = &panel;
  }
  if (best == nullptr || (fit(*best, added) < kLeastFit && panels.size() < kMostPanels)) {
    return panels.push_back(std::move(added));
  }
  best->least = std::min(best->least, added.least);
  best->most = std::max(best->most, added.most);
  for (Trace& trace : added.traces) best->traces.push_back(std::move(trace));
}

}  // namespace

Chart arrange(std::vector<std::vector<Trace>> groups, bool has_steps) {
  Chart chart{has_steps, INT32_MAX, INT32_MIN, {}};
  for (std::vector<Trace>& group : groups) {
    for (const Trace& trace : group) {
      chart.first = std::min(chart.first, trace.spots.front().x);
      chart.last = std::max(chart.last, trace.spots.back().x);
    }
    place(chart.panels, panel_of(std::move(group)));
  }
  for (Panel& panel : chart.panels) {
    panel.is_logarithmic =
        !has_steps && panel.least > 0 && panel.most > kLogarithmicRatio * panel.least;
  }
  return chart;
}

}  // namespace mimsy::chart
