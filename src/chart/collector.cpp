// Turns the rows of a query into a chart: decides on lines or marks, and on what each trace is of.
#include "mimsy/chart/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "mimsy/chart/panels.h"
#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/sorting.h"
#include "mimsy/series/spread.h"

namespace mimsy::chart {
namespace {

using Stocks = std::vector<std::pair<std::string, std::vector<Spot>>>;

// Trading days and bars come at even gaps, and make a line. Events come at uneven ones.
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
  const auto breaks = gaps.end() - std::upper_bound(gaps.begin(), gaps.end(), longest);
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

Trace mean_path(const std::string& name, const Stocks& at_events, std::span<const Spot> others) {
  std::map<int, std::vector<double>> steps = by_x(at_events, true);
  for (const Spot& spot : others) steps[spot.x].push_back(spot.y);
  Trace trace{name, {}, 1, {}};
  size_t events = 0;
  for (const auto& [step, values] : steps) {
    check_interrupt();
    const SpreadFold::Total total = SpreadFold::of(values);
    const auto mean = static_cast<double>(total.mean);
    const double deviation = total.deviation().value_or(0);
    trace.spots.push_back({step, mean});
    if (std::isfinite(std::abs(mean) + deviation))
      trace.spreads.push_back({step, mean - deviation, mean + deviation});
    events = std::max(events, values.size());
  }
  if (events == 1) trace.spreads.clear();
  if (events > 1) trace.label += fmt::format(" (mean of {} events, +/- 1 deviation)", events);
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
  for (auto& [day, values] : by_x(stocks, false)) {
    check_interrupt();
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
  trace.label =
      is_line ? fmt::format("{} (median of {} stocks, and the middle half)", name, stocks.size())
              : fmt::format("{} ({} stocks)", name, stocks.size());
  return trace;
}

std::vector<Trace> traces_by_day(const std::string& name, Stocks stocks) {
  if (stocks.size() > kMostStocks) return {crowd(name, stocks)};
  std::vector<Trace> traces;
  for (auto& [symbol, spots] : stocks) {
    const int gap = longest_gap_in(spots);
    traces.push_back(
        {symbol.empty() ? name : fmt::format("{} {}", symbol, name), std::move(spots), gap, {}});
  }
  return traces;
}

}  // namespace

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
  Stocks& stocks = attribute.stocks;
  if (stocks.empty() || stocks.back().first != row.symbol)
    stocks.emplace_back(row.symbol, std::vector<Spot>());
  // An attribute may have been written twice.
  std::vector<Spot>& spots = stocks.back().second;
  if (spots.empty() || spots.back().x != row.day) spots.push_back({row.day, row.value});
}

Chart Collector::finish() {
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
