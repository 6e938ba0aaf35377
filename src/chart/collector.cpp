// Turns the rows of a query into a chart: chooses lines, marks, bars or candles.
#include "mimsy/chart/collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/sorting.h"
#include "mimsy/text.h"

namespace mimsy::chart {
namespace {

using Stocks = std::map<std::string, std::vector<Spot>, std::less<>>;

// With more stocks than this side by side, each has a mark and not a bar.
constexpr size_t kMostBars = 100;

// It empties each stock as it goes, since the market may take most of the memory.
std::map<int, std::vector<double>> by_x(Stocks& stocks, bool at_step_0) {
  std::map<int, std::vector<double>> values;
  for (auto& [symbol, spots] : stocks) {
    check_interrupt();
    auto hint = values.begin();
    for (const Spot& spot : std::exchange(spots, {})) {
      hint = values.try_emplace(hint, at_step_0 ? 0 : spot.x);
      (hint++)->second.push_back(spot.y);
    }
  }
  return values;
}

std::string counts(size_t fewest, size_t most) {
  return fewest == most ? std::to_string(most) : fmt::format("{} to {}", fewest, most);
}

Trace mean_path(const std::string& name, Stocks& at_events, std::span<const Spot> others) {
  std::map<int, std::vector<double>> steps = by_x(at_events, true);
  for (const Spot& spot : others) steps[spot.x].push_back(spot.y);
  Trace trace{name, {}, 1};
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

Trace crowd(const std::string& name, Stocks& stocks) {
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

std::vector<Trace> traces_by_day(const std::string& name, Stocks& stocks) {
  std::vector<Trace> traces;
  if (stocks.size() > kMostStocks) {
    traces.push_back(crowd(name, stocks));
    return traces;
  }
  for (auto& [symbol, spots] : stocks) {
    const int gap = longest_gap_in(spots);
    traces.push_back(
        {symbol.empty() ? name : fmt::format("{}: {}", symbol, name), std::move(spots), gap});
    if (stocks.size() > 1) traces.back().stock = symbol;
  }
  return traces;
}

// Only the days that have all four prices get a candle.
Trace candles_of(std::string label, std::span<const std::span<const Spot>, 4> prices) {
  std::map<int, std::vector<double>> days;
  for (const std::span<const Spot> spots : prices) {
    for (const Spot& spot : spots) days[spot.x].push_back(spot.y);
  }
  Trace trace{std::move(label), {}, 0, Trace::Shape::kCandles, kGreen};
  for (const auto& [day, values] : days) {
    if (values.size() != prices.size()) continue;
    trace.opens.push_back({day, values[0]});
    trace.spreads.push_back({day, values[2], values[1]});
    trace.spots.push_back({day, values[3]});
  }
  trace.longest_gap = longest_gap_in(trace.spots);
  return trace;
}

}  // namespace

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

Collector::Collector(const std::vector<Meaning>& attributes) {
  for (const Meaning& meaning : attributes) attributes_.push_back({meaning});
}

void Collector::add(const RowBlock& block) {
  for (size_t i = 0; i < attributes_.size(); ++i) add(block, i);
  if (values_ > kMostValues)
    throw Error(sqlstate::kLimit, "a graph cannot have more than {} values", kMostValues);
}

void Collector::add(const RowBlock& block, size_t attribute) {
  Attribute& own = attributes_[attribute];
  auto stock = own.stocks.end();
  for (size_t row = 0; row < block.size(); ++row) {
    const double value = block.values[attribute][row] * own.factor;
    if (!std::isfinite(value)) continue;
    ++values_;
    if (block.step_of(row) != 0) {
      own.other_steps.push_back({block.step_of(row), value});
      continue;
    }
    if (stock == own.stocks.end() || stock->first != block.symbol_of(row)) {
      stock = own.stocks.try_emplace(std::string(block.symbol_of(row))).first;
      // A stock's days mostly come in one block, so this leaves no room unused.
      if (block.symbols.empty() && block.steps.empty() && stock->second.empty())
        stock->second.reserve(block.size() - row);
    }
    stock->second.push_back({block.dates[row], value});
  }
}

std::vector<std::string> Collector::empty_attributes() const {
  std::vector<std::string> names;
  for (const Attribute& attribute : attributes_) {
    if (attribute.is_empty()) names.push_back(attribute.name);
  }
  return names;
}

// The stocks go from the greatest value to the least.
std::optional<Chart> Collector::side_by_side() const {
  std::optional<int> date;
  std::map<std::string, int> places;
  std::vector<std::string> order;
  std::vector<Group> groups;
  for (const Attribute& attribute : attributes_) {
    std::multimap<double, const std::string*, std::greater<>> by_value;
    for (const auto& [symbol, spots] : attribute.stocks) {
      if (spots.size() > 1 || spots[0].x != date.value_or(spots[0].x)) return {};
      date = spots[0].x;
      by_value.emplace(spots[0].y, &symbol);
    }
    if (!date || !attribute.other_steps.empty()) return {};
    Trace trace{fmt::format("{} on {}", attribute.name, format_day(*date))};
    for (const auto& [value, symbol] : by_value) {
      const auto [place, is_new] = places.try_emplace(*symbol, order.size());
      if (is_new) order.push_back(*symbol);
      trace.spots.push_back({place->second, value});
    }
    std::ranges::sort(trace.spots, {}, &Spot::x);
    groups.push_back({{std::move(trace)}, attribute.scale, attribute.guides});
  }
  if (order.size() < 2) return {};
  for (Group& group : groups) {
    if (order.size() <= kMostBars) group.traces.front().shape = Trace::Shape::kBars;
  }
  Chart chart = chart_of(std::move(groups), Chart::Across::kNames);
  chart.names = std::move(order);
  return chart;
}

std::optional<Trace> Collector::take_candles(Attribute& close) {
  if (close.stocks.size() != 1) return {};
  const std::string stock = close.stocks.begin()->first;
  std::vector<Attribute*> parts;
  std::array<std::span<const Spot>, 4> prices;
  for (const std::string_view property : {"open", "high", "low", "close"}) {
    const auto found = std::ranges::find_if(attributes_, [&](const Attribute& other) {
      return other.property == property && other.symbol == close.symbol &&
             other.stocks.size() == 1 && other.stocks.contains(stock);
    });
    if (found == attributes_.end()) return {};
    prices.at(parts.size()) = found->stocks.begin()->second;
    parts.push_back(&*found);
  }
  Trace trace = candles_of(close.symbol.empty() ? stock : close.symbol, prices);
  // A stock whose early history has only closes keeps its line, so that no days go missing.
  if (10 * trace.spots.size() < 9 * prices.back().size()) return {};
  for (Attribute* part : parts) part->stocks.clear();
  return trace;
}

Chart Collector::finish() {
  std::erase_if(attributes_, std::mem_fn(&Attribute::is_empty));
  for (Attribute& attribute : attributes_) {
    for (auto& [symbol, spots] : attribute.stocks) {
      if (!std::ranges::is_sorted(spots, {}, &Spot::x)) std::ranges::sort(spots, {}, &Spot::x);
    }
  }
  if (std::optional<Chart> chart = side_by_side()) return std::move(*chart);
  std::vector<Group> groups;
  if (std::ranges::any_of(attributes_, [](const Attribute& a) { return !a.other_steps.empty(); })) {
    for (Attribute& a : attributes_)
      groups.push_back({{mean_path(a.name, a.stocks, a.other_steps)}, a.scale});
    return chart_of(std::move(groups), Chart::Across::kSteps);
  }
  for (Attribute& attribute : attributes_) {
    if (attribute.property != "close") continue;
    if (std::optional<Trace> candles = take_candles(attribute))
      groups.push_back({{std::move(*candles)}, attribute.scale});
  }
  // Two stocks' bars would hide each other.
  const bool has_one_volume = std::ranges::count(attributes_, "volume", &Meaning::property) == 1;
  for (Attribute& attribute : attributes_) {
    if (attribute.is_empty()) continue;
    const bool has_one_stock = attribute.stocks.size() == 1;
    groups.push_back(
        {traces_by_day(attribute.name, attribute.stocks), attribute.scale, attribute.guides});
    Trace& trace = groups.back().traces.front();
    if (attribute.property == "volume" && has_one_volume && has_one_stock) {
      trace.shape = Trace::Shape::kBars;
      trace.colour = kGrey;
    }
  }
  return chart_of(std::move(groups), Chart::Across::kDates);
}

}  // namespace mimsy::chart
