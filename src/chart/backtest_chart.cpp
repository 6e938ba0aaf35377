// The chart of a backtest.
#include "mimsy/chart/backtest_chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/chart/collector.h"

namespace mimsy::chart {
namespace {

using backtest::Report;

// A block's values are all its report's columns but the symbol and the date.
const Values& column_in(const RowBlock& block, Report report, std::string_view name) {
  using enum backtest::Column::Type;
  size_t index = 0;
  for (const backtest::Column& column : columns_of(report)) {
    if (column.name == name) break;
    index += column.type == kSymbol || column.type == kBlockDate ? 0 : 1;
  }
  return block.values.at(index);
}

const std::string& text_in(const RowBlock& block, Report report, std::string_view name,
                           size_t row) {
  return block.texts.at(static_cast<size_t>(column_in(block, report, name)[row]));
}

void add_spot(Trace& trace, double x, double y) {
  if (std::isfinite(x) && std::isfinite(y)) trace.spots.push_back({static_cast<int>(x), y});
}

// The series on the days of the test.
Trace line_of(std::string label, const Series& series, const Trace& equity) {
  Trace trace{std::move(label), {}, 0, Trace::Shape::kLine, kGrey};
  const std::vector<Day> days = series.days.list();
  for (size_t i = 0; i < days.size(); ++i) {
    if (days[i] >= equity.spots.front().x && days[i] <= equity.spots.back().x)
      add_spot(trace, days[i], series.values[i]);
  }
  trace.longest_gap = longest_gap_in(trace.spots);
  return trace;
}

std::string name_of_sample(std::string_view sample) {
  return sample == "in" ? "in sample" : sample == "out" ? "out of sample" : "all days";
}

}  // namespace

BacktestChart::BacktestChart(const backtest::Study& study) : study_(study) {
  for (const backtest::Trial& trial : study.trials) trials_[trial.label] = &trial;
}

void BacktestChart::add(Report report, const RowBlock& block) {
  if (report == Report::kStatistics) return add_statistics(block);
  if (report == Report::kTrades) return add_trades(block);
  const Values& equity = column_in(block, report, "equity");
  const Values& drawdown = column_in(block, report, "drawdown");
  for (size_t row = 0; row < block.size(); ++row) {
    add_spot(equity_, block.dates[row], equity[row]);
    add_spot(drawdown_, block.dates[row], -100 * drawdown[row]);
  }
}

void BacktestChart::add_statistics(const RowBlock& block) {
  constexpr Report kOwn = Report::kStatistics;
  for (size_t row = 0; row < block.size(); ++row) {
    // The last row of a walk forward is of no one trial.
    const auto trial = trials_.find(text_in(block, kOwn, "parameters", row));
    if (trial == trials_.end()) continue;
    results_.push_back({trial->second, text_in(block, kOwn, "sample", row),
                        std::string(block.symbol_of(row)), column_in(block, kOwn, "sharpe")[row],
                        column_in(block, kOwn, "cagr")[row]});
  }
}

void BacktestChart::add_trades(const RowBlock& block) {
  constexpr Report kOwn = Report::kTrades;
  for (size_t row = 0; row < block.size(); ++row) {
    if (symbols_.size() < 2) symbols_.emplace(block.symbol_of(row));
    if (symbols_.size() > 1) return;
    const bool is_long = text_in(block, kOwn, "side", row) == "long";
    add_spot(is_long ? buys_ : sells_, block.dates[row],
             column_in(block, kOwn, "entry_price")[row]);
    add_spot(is_long ? sells_ : buys_, column_in(block, kOwn, "exit_date")[row],
             column_in(block, kOwn, "exit_price")[row]);
  }
}

std::optional<std::string> BacktestChart::traded_symbol() const {
  return symbols_.size() == 1 ? std::optional(*symbols_.begin()) : std::nullopt;
}

Chart BacktestChart::of_account(const Series& benchmark, const Series& closes) {
  if (equity_.spots.empty()) return {};
  equity_.longest_gap = drawdown_.longest_gap = std::max(longest_gap_in(equity_.spots), 7);
  Trace held = line_of("holding " + study_.benchmark.value_or(""), benchmark, equity_);
  // A benchmark that starts later joins the equity where that then stands.
  if (!held.spots.empty()) {
    const Spot start = *std::ranges::lower_bound(equity_.spots, held.spots.front().x, {}, &Spot::x);
    const double scale = start.y / held.spots.front().y;
    for (Spot& spot : held.spots) spot.y *= scale;
    std::erase_if(held.spots, [](const Spot& spot) { return !std::isfinite(spot.y); });
  }
  std::vector<Group> groups{{{equity_, held}}, {{drawdown_}, Meaning::Scale::kPercent}};
  if (const std::optional<std::string> symbol = traded_symbol()) {
    for (Trace* trades : {&buys_, &sells_}) std::ranges::sort(trades->spots, {}, &Spot::x);
    groups.push_back({{line_of("close of " + *symbol, closes, equity_), buys_, sells_}});
  }
  for (Group& group : groups)
    std::erase_if(group.traces, [](const Trace& trace) { return trace.spots.empty(); });
  Chart chart = chart_of_panels(std::move(groups), Chart::Across::kDates);
  for (Panel& panel : chart.panels) panel.weight = panel.is_percent ? 1 : 2;
  return chart;
}

// The stocks go from the greatest growth to the least, in the first sample.
Chart BacktestChart::of_stocks() const {
  std::vector<Result> results = results_;
  std::erase_if(results, [](const Result& result) { return !std::isfinite(result.cagr); });
  std::ranges::stable_sort(results, {}, [](const Result& result) {
    return std::pair<std::string_view, double>(result.sample, -result.cagr);
  });
  std::map<std::string, int> places;
  std::vector<std::string> symbols;
  std::vector<Trace> traces;
  for (const Result& result : results) {
    const std::string label = "growth a year, " + name_of_sample(result.sample);
    if (traces.empty() || traces.back().label != label)
      traces.push_back({label, {}, 0, Trace::Shape::kBars});
    const auto [place, is_new] = places.try_emplace(result.symbol, symbols.size());
    if (is_new) symbols.push_back(result.symbol);
    add_spot(traces.back(), place->second, 100 * result.cagr);
  }
  for (Trace& trace : traces) std::ranges::sort(trace.spots, {}, &Spot::x);
  if (traces.empty()) return {};
  Chart chart = chart_of_panels({{traces, Meaning::Scale::kPercent}}, Chart::Across::kNames);
  chart.names = std::move(symbols);
  return chart;
}

// One parameter has a row for each sample. Otherwise each sample has a map of the first two.
std::vector<HeatMap> BacktestChart::of_sweep() {
  const std::vector<std::string>& parameters = study_.parameters;
  const bool has_one = parameters.size() == 1;
  const bool is_averaged = parameters.size() > 2 || study_.is_separate || study_.walk;
  const backtest::Trial* chosen = nullptr;
  double best = -HUGE_VAL;
  for (const Result& result : results_) {
    if (!is_averaged && result.sample != "out" && result.sharpe > best)
      std::tie(chosen, best) = std::pair(result.trial, result.sharpe);
  }
  std::ranges::stable_sort(results_, {}, [](const Result& result) {
    return std::tie(result.trial->values, result.sample);
  });
  std::map<std::string, MapMaker> makers;
  for (const Result& result : results_) {
    const std::string sample = name_of_sample(result.sample);
    const std::string label =
        fmt::format("{}Sharpe ratio, {}by {} (across)", is_averaged ? "mean " : "",
                    has_one ? "" : fmt::format("{}, by {} (down) and ", sample, parameters[0]),
                    parameters[has_one ? 0 : 1]);
    const std::vector<double>& values = result.trial->values;
    makers.try_emplace(label, label)
        .first->second.add(has_one ? sample : fmt::to_string(values[0]),
                           fmt::to_string(values[has_one ? 0 : 1]), result.sharpe,
                           result.trial == chosen);
  }
  std::vector<HeatMap> maps;
  maps.reserve(makers.size());
  for (const auto& [label, maker] : makers) maps.push_back(maker.finish());
  return maps;
}

Chart BacktestChart::finish(const Series& benchmark, const Series& closes) {
  const bool is_sweep = study_.trials.size() > 1;
  Chart chart = !study_.is_separate ? of_account(benchmark, closes)
                : is_sweep          ? Chart()
                                    : of_stocks();
  if (is_sweep) chart.maps = of_sweep();
  return chart;
}

}  // namespace mimsy::chart
