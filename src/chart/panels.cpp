// Puts traces in panels, and chooses their scales and colours.
#include "mimsy/chart/panels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "mimsy/day.h"
#include "mimsy/series/pointwise.h"

namespace mimsy::chart {
namespace {

using Scale = Meaning::Scale;

constexpr size_t kMostPanels = 6;
// A trace that fills less than this fraction of a panel's height looks flat.
constexpr double kLeastFit = 0.3;
constexpr double kLogarithmicRatio = 40;
constexpr double kFirstPanelWeight = 2.5;

struct ScaledPanel : Panel {
  explicit ScaledPanel(Group group)
      : Panel{std::move(group.traces), group.scale == Scale::kPercent, std::move(group.guides)},
        scale(group.scale) {
    measure(*this);
  }

  Scale scale;
};

bool is_level(const Panel& panel) { return !exceeds(panel.most, panel.least); }

bool is_marks(const Panel& panel) { return std::ranges::all_of(panel.traces, &Trace::is_marks); }

// The fraction of a merged panel's height that the flatter of the two would fill. A constant, or
// marks within the other's range, need no height of their own and count as 1.
double fit(const ScaledPanel& a, const ScaledPanel& b) {
  if (a.scale != b.scale && a.scale != Scale::kUnknown && b.scale != Scale::kUnknown) return 0;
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

void place(std::vector<ScaledPanel>& panels, ScaledPanel added) {
  // On a tie the later panel wins, since its attribute is nearer to this one in the query.
  ScaledPanel* best = nullptr;
  for (ScaledPanel& panel : panels) {
    if (best == nullptr || fit(panel, added) >= fit(*best, added)) best = &panel;
  }
  const double best_fit = best != nullptr ? fit(*best, added) : 0;
  if (best_fit == 0 || (best_fit < kLeastFit && panels.size() < kMostPanels))
    return panels.push_back(std::move(added));
  if (best->scale == Scale::kUnknown) best->scale = added.scale;
  if (best->guides.empty()) best->guides = added.guides;
  best->is_percent |= added.is_percent;
  best->least = std::min(best->least, added.least);
  best->most = std::max(best->most, added.most);
  for (Trace& trace : added.traces) best->traces.push_back(std::move(trace));
}

// Whether a line moves mostly by small percentages, as prices do and returns and volumes do not.
bool compounds(const Trace& trace) {
  size_t small = 0;
  for (size_t i = 1; i < trace.spots.size(); ++i)
    small += std::abs(trace.spots[i].y / trace.spots[i - 1].y - 1) < 0.25 ? 1 : 0;
  return trace.longest_gap != 0 && 3 * small > 2 * trace.spots.size();
}

bool spans_magnitudes(const Panel& panel) {
  if (panel.least <= 0) return false;
  double least = HUGE_VAL;
  double most = 0;
  for (const Trace& trace : panel.traces) {
    const auto [low, high] = std::ranges::minmax(trace.spots, {}, &Spot::y);
    if (!compounds(trace) || !exceeds(high.y, low.y)) continue;
    least = std::min(least, low.y);
    most = std::max(most, high.y);
  }
  return most > kLogarithmicRatio * least;
}

void choose_pens(std::vector<Panel>& panels) {
  // Candles and trades are green and red, so beside them no line is.
  const auto is_green_or_red = [](const Trace& trace) {
    return trace.shape == Trace::Shape::kCandles || trace.shape == Trace::Shape::kBuys;
  };
  std::vector<Colour> pens{kBlue, kOrange, kGreen, kRed, kViolet, kBlack, kCyan, kBrown};
  if (!panels.empty() && std::ranges::any_of(panels.front().traces, is_green_or_red))
    pens.erase(pens.begin() + kGreen, pens.begin() + kViolet);
  std::map<std::string, size_t> turns;
  size_t next = 0;
  for (Panel& panel : panels) {
    std::set<Colour> used;
    for (Trace& trace : panel.traces) {
      if (trace.colour) continue;
      const auto [known, is_new] = turns.try_emplace(trace.stock, next);
      const Colour pen =
          pens[(is_new || trace.stock.empty() ? next++ : known->second) % pens.size()];
      trace.colour = pen;
      trace.is_dashed = !used.insert(pen).second;
    }
  }
}

Chart with_axes(std::vector<ScaledPanel> panels, Chart::Across across) {
  Chart chart{across, INT32_MAX, INT32_MIN};
  bool has_weekends = false;
  for (Panel& panel : panels) {
    for (const Trace& trace : panel.traces) {
      chart.first = std::min(chart.first, trace.spots.front().x);
      chart.last = std::max(chart.last, trace.spots.back().x);
      has_weekends |=
          std::ranges::any_of(trace.spots, [](Spot spot) { return weekday_of(spot.x) > 5; });
    }
    panel.is_logarithmic = across == Chart::Across::kDates && spans_magnitudes(panel);
    chart.panels.push_back(std::move(panel));
  }
  if (across == Chart::Across::kDates && !has_weekends) chart.across = Chart::Across::kWeekdays;
  choose_pens(chart.panels);
  return chart;
}

}  // namespace

void measure(Panel& panel) {
  panel.least = HUGE_VAL;
  panel.most = -HUGE_VAL;
  const auto cover = [&](double low, double high) {
    panel.least = std::min(panel.least, low);
    panel.most = std::max(panel.most, high);
  };
  for (const Trace& trace : panel.traces) {
    if (trace.shape == Trace::Shape::kBars || trace.shape == Trace::Shape::kArea) cover(0, 0);
    for (const Spot& spot : trace.spots) cover(spot.y, spot.y);
    for (const Spot& spot : trace.opens) cover(spot.y, spot.y);
    for (const Spread& spread : trace.spreads) {
      cover(spread.low, spread.low);
      cover(spread.high, spread.high);
    }
  }
  for (const double guide : panel.guides) cover(guide, guide);
  if (panel.least > panel.most) panel.least = panel.most = 1;
}

Chart chart_of(std::vector<Group> groups, Chart::Across across) {
  std::vector<ScaledPanel> panels;
  for (Group& group : groups) place(panels, ScaledPanel(std::move(group)));
  if (across == Chart::Across::kDates && !panels.empty()) panels.front().weight = kFirstPanelWeight;
  return with_axes(std::move(panels), across);
}

Chart chart_of_panels(std::vector<Group> groups, Chart::Across across) {
  std::vector<ScaledPanel> panels;
  panels.reserve(groups.size());
  for (Group& group : groups) panels.emplace_back(std::move(group));
  return with_axes(std::move(panels), across);
}

}  // namespace mimsy::chart
