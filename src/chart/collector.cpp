// Turns the rows of a query into a chart: chooses the traces, lines or marks, and the panels.
#include "mimsy/chart/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/pointwise.h"
#include "mimsy/series/sorting.h"
#include "mimsy/text.h"

namespace mimsy::chart {
namespace {

using Stocks = std::map<std::string, std::vector<Spot>>;

// Gives Trace::longest_gap. Evenly spaced days make a line, and irregular events make marks (0).
int longest_gap_in(std::span<const Spot> spots) {
  if (spots.size() < 2) return 0;
  std::vector<int> gaps(spots.size() - 1);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = spots[i + 1].x - spots[i].x;
  std::sort(gaps.begin(), gaps.end());
  const int usual = gaps[(gaps.size() - 1) / 2];
  const auto even = std::upper_bound(gaps.begin(), gaps.end(), usual + std::max(3, usual / 5)) -
                    std::lower_bound(gaps.begin(), gaps.end(), usual - std::max(3, usual / 5));
  if (5 * even < 4 * std::ssize(gaps) || (usual > 4 && gaps.size() < 3)) return 0;
  // Events may also come in short bursts.
  const int longest = std::max(7, usual * 3 / 2);
  const auto first_break = std::upper_bound(gaps.begin(), gaps.end(), longest);
  const auto breaks = gaps.end() - first_break;
  // Events may also be frequent, and yet fall on far fewer than five days in seven.
  const int64_t joined = std::accumulate(gaps.begin(), first_break, int64_t{0});
  if (usual <= 4 && 10 * std::ssize(spots) < 6 * (joined - 3)) return 0;
  return breaks > 2 && 20 * breaks > std::ssize(gaps) ? 0 : longest;
}

std::map<int, std::vector<double>> by_x(const Stocks& stocks, bool at_step_0) {
  std::map<int, std::vector<double>> values;
  for (const auto& [symbol, spots] : stocks) {
    check_interrupt();
    auto hint = values.begin();
    for (const Spot& spot : spots) {
      hint = values.try_emplace(hint, at_step_0 ? 0 : spot.x);
      (hint++)->second.push_back(spot.y);
    }
  }
  return values;
}

std::string counts(size_t fewest, size_t most) {
  return fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most);
}

Trace mean_path(const std::string& name, const Stocks& at_events, std::span<const Spot> others) {
  std::map<int, std::vector<double>> steps = by_x(at_events, true);
  for (const Spot& spot : others) steps[spot.x].push_back(spot.y);
  Trace trace{name, {}, 1, {}};
  size_t events = 0;
  size_t fewest = SIZE_MAX;
  for (const auto& [step, values] : steps) {
    check_interrupt();
    const SpreadFold::Total total = SpreadFold::of(values);
    const auto mean = static_cast<double>(total.mean);
    const double deviation = total.deviation().value_or(0);
    trace.spots.push_back({step, mean});
    if (std::isfinite(std::abs(mean) + deviation))
      trace.spreads.push_back({step, mean - deviation, mean + deviation});
    events = std::max(events, values.size());
    fewest = std::min(fewest, values.size());
  }
  if (events == 1) trace.spreads.clear();
  if (events > 1) {
    trace.label += fmt::format(" (mean of {} events, +/- 1 deviation)", counts(fewest, events));
  }
  return trace;
}

Trace crowd(const std::string& name, const Stocks& stocks) {
  Trace trace;
  size_t in_lines = 0;
  size_t all = 0;
  for (const auto& [symbol, spots] : stocks) {
    in_lines += longest_gap_in(spots) != 0 ? spots.size() : 0;
    all += spots.size();
  }
  const bool is_line = 2 * in_lines > all;
  std::map<int, std::vector<double>> days = by_x(stocks, false);
  size_t most = 0;
  for (const auto& [day, values] : days) most = std::max(most, values.size());
  size_t fewest = most;
  for (auto& [day, values] : days) {
    check_interrupt();
    // Skip a day on which few of the stocks trade, such as a weekend, as its median would mislead.
    if (is_line && 5 * values.size() < most) continue;
    fewest = std::min(fewest, values.size());
    sort_numbers(values);
    if (is_line) {
      const size_t quarter = (values.size() - 1) / 4;
      trace.spots.push_back({day, median_of_sorted(values)});
      trace.spreads.push_back({day, values[quarter], values[values.size() - 1 - quarter]});
    } else {
      for (const double value : values) trace.spots.push_back({day, value});
    }
  }
  trace.longest_gap = is_line ? longest_gap_in(trace.spots) : 0;
  trace.label = is_line ? fmt::format("{} (median of {} stocks, and the middle half)", name,
                                      counts(fewest, most))
                        : fmt::format("{} ({} stocks)", name, stocks.size());
  return trace;
}

std::vector<Trace> traces_by_day(const std::string& name, Stocks&& stocks) {
  if (stocks.size() > kMostStocks) return {crowd(name, stocks)};
  std::vector<Trace> traces;
  for (auto& [symbol, spots] : stocks) {
    const int gap = longest_gap_in(spots);
    traces.push_back({symbol.empty() ? name : fmt::format("{}: {}", symbol, name),
                      std::move(spots),
                      gap,
                      {},
                      stocks.size() > 1 ? symbol : ""});
  }
  return traces;
}

constexpr size_t kMostPanels = 4;
// A trace that fills less than this fraction of a panel's height looks flat.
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

// The fraction of a merged panel's height that the flatter of the two would fill. A constant, or
// marks within the other's range, need no height of their own and count as 1.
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
  // On a tie the later panel wins, since its attribute is nearer to this one in the query.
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
  std::map<std::string, size_t> colours;
  size_t next = 0;
  for (Panel& panel : panels) {
    std::set<size_t> used;
    for (Trace& trace : panel.traces) {
      const auto [known, is_new] = colours.try_emplace(trace.stock, next);
      trace.colour = (is_new || trace.stock.empty() ? next++ : known->second) % kColourCount;
      trace.is_dashed = !used.insert(trace.colour).second;
    }
  }
}

// Puts traces whose scales differ in different panels. A group's traces stay together, and no group
// or trace may be empty.
Chart arrange(std::vector<std::vector<Trace>> groups, bool has_steps) {
  Chart chart{has_steps, INT32_MAX, INT32_MIN, {}};
  for (std::vector<Trace>& group : groups) {
    for (const Trace& trace : group) {
      chart.first = std::min(chart.first, trace.spots.front().x);
      chart.last = std::max(chart.last, trace.spots.back().x);
    }
    place(chart.panels, panel_of(std::move(group)));
  }
  for (Panel& panel : chart.panels) panel.is_logarithmic = !has_steps && spans_magnitudes(panel);
  choose_pens(chart.panels);
  return chart;
}

}  // namespace

Chart chart_of_sheet(std::span<const Score> scores) {
  std::vector<Trace> traces;
  std::vector<std::string> quantiles;
  for (const auto& [factor, horizon, statistic, value] : scores) {
    if (!statistic.starts_with('q')) continue;
    if (statistic == "q1") {
      traces.push_back(
          {fmt::format("{}, over {} day{}: % a day", factor, horizon, horizon == 1 ? "" : "s"),
           {},
           1,
           {}});
    }
    if (traces.size() == 1) quantiles.push_back(statistic);
    if (std::isfinite(value)) {
      traces.back().spots.push_back(
          {static_cast<int>(*position_in(quantiles, statistic)), 100 * value / horizon});
    }
  }
  std::erase_if(traces, [](const Trace& trace) { return trace.spots.empty(); });
  if (traces.empty()) return {};
  Chart chart = arrange({std::move(traces)}, true);
  chart.has_steps = false;
  chart.stocks = std::move(quantiles);
  return chart;
}

Collector::Collector(const std::vector<std::string>& attributes) {
  for (const std::string& name : attributes) attribute_named(name);
}

Collector::Attribute& Collector::attribute_named(std::string_view name) {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  if (found != attributes_.end()) return *found;
  if (attributes_.size() == kMostAttributes) {
    throw Error(sqlstate::kLimit, "a graph cannot have more than {} attributes", kMostAttributes);
  }
  return attributes_.emplace_back(Attribute{std::string(name), {}, {}});
}

void Collector::add(const Row& row) {
  if (++values_ > kMostValues) {
    throw Error(sqlstate::kLimit, "a graph cannot have more than {} values", kMostValues);
  }
  Attribute& attribute = attribute_named(row.attribute);
  if (row.step != 0) return attribute.other_steps.push_back({row.step, row.value});
  attribute.stocks[std::string(row.symbol)].push_back({row.day, row.value});
}

std::vector<std::string> Collector::empty_attributes() const {
  std::vector<std::string> names;
  for (const auto& [name, stocks, other_steps] : attributes_) {
    if (stocks.empty() && other_steps.empty()) names.push_back(name);
  }
  return names;
}

// The stocks go from the greatest value to the least.
std::optional<Chart> Collector::side_by_side() const {
  std::optional<int> date;
  std::map<std::string, int> places;
  std::vector<std::string> order;
  std::vector<std::vector<Trace>> groups;
  for (const auto& [name, stocks, other_steps] : attributes_) {
    std::multimap<double, const std::string*, std::greater<>> by_value;
    for (const auto& [symbol, spots] : stocks) {
      if (spots.size() > 1 || spots[0].x != date.value_or(spots[0].x)) return {};
      date = spots[0].x;
      by_value.emplace(spots[0].y, &symbol);
    }
    if (!other_steps.empty()) return {};
    if (stocks.empty()) continue;
    Trace trace{fmt::format("{} on {}", name, format_day(*date)), {}, 0, {}};
    for (const auto& [value, symbol] : by_value) {
      const auto [place, is_new] = places.try_emplace(*symbol, order.size());
      if (is_new) order.push_back(*symbol);
      trace.spots.push_back({place->second, value});
    }
    std::sort(trace.spots.begin(), trace.spots.end(),
              [](const Spot& a, const Spot& b) { return a.x < b.x; });
    groups.push_back({std::move(trace)});
  }
  if (order.size() < 2) return {};
  Chart chart = arrange(std::move(groups), false);
  chart.stocks = std::move(order);
  return chart;
}

Chart Collector::finish() {
  // Rows may come in any order. A query may select an attribute twice, and then each comes twice.
  for (Attribute& attribute : attributes_) {
    for (auto& [symbol, spots] : attribute.stocks) {
      if (!std::ranges::is_sorted(spots, {}, &Spot::x)) std::ranges::sort(spots, {}, &Spot::x);
      const auto is_same_place = [](const Spot& a, const Spot& b) { return a.x == b.x; };
      spots.erase(std::unique(spots.begin(), spots.end(), is_same_place), spots.end());
    }
  }
  if (std::optional<Chart> chart = side_by_side()) return std::move(*chart);
  const bool has_steps =
      std::ranges::any_of(attributes_, [](const Attribute& a) { return !a.other_steps.empty(); });
  std::vector<std::vector<Trace>> groups;
  for (auto& [name, stocks, other_steps] : std::exchange(attributes_, {})) {
    if (stocks.empty() && other_steps.empty()) continue;
    groups.push_back(has_steps ? std::vector{mean_path(name, stocks, other_steps)}
                               : traces_by_day(name, std::move(stocks)));
  }
  return arrange(std::move(groups), has_steps);
}

}  // namespace mimsy::chart
