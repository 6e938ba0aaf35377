// The charts of a summary, a tear sheet and a correlation matrix.
#include "mimsy/chart/reports.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"

namespace mimsy::chart {
namespace {

// More lines than this cannot be told apart, even with dashes.
constexpr size_t kMostKeysAsLines = 16;
constexpr size_t kMostFactorPanels = 4;

// Adds the name if it is new. The latest is tried first, since names mostly come in runs.
size_t place_in(std::vector<std::string>& names, std::string_view name) {
  const auto found = std::find(names.rbegin(), names.rend(), name);
  if (found != names.rend()) return names.rend() - found - 1;
  names.emplace_back(name);
  return names.size() - 1;
}

// The keys of a summary, and each row's place among them. A key's rows come together.
struct Keys {
  explicit Keys(std::span<const SummaryRow> rows) {
    const bool has_keys =
        std::ranges::any_of(rows, [](const SummaryRow& row) { return row.key.has_value(); });
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i == 0 || rows[i].key != rows[i - 1].key)
        names.push_back(rows[i].key.value_or(has_keys ? "(none)" : "all"));
      places.push_back(static_cast<int>(names.size()) - 1);
    }
  }

  std::vector<std::string> names;
  std::vector<int> places;
};

class SummaryChart {
 public:
  SummaryChart(std::span<const SummaryRow> rows, std::span<const Meaning> attributes)
      : rows_(rows), attributes_(attributes), keys_(rows) {}

  Chart by_key() const {
    std::vector<Group> groups;
    for (size_t i = 0; i < attributes_.size(); ++i) {
      Trace means{"mean of " + attributes_[i].name, {}, 0, Trace::Shape::kBars};
      Trace baseline{"baseline", {}, 0, Trace::Shape::kLevel, kBlack};
      for_each_mean(i, [&](int key, const SummaryRow& row, double mean) {
        means.spots.push_back({key, mean});
        set_spot(baseline, {0, row.baseline * attributes_[i].factor});
      });
      add_group(groups, {std::move(means), std::move(baseline)}, i);
    }
    Chart chart = chart_of_panels(std::move(groups), Chart::Across::kNames);
    chart.names = keys_.names;
    chart.first = 0;
    chart.last = static_cast<int>(chart.names.size()) - 1;
    return chart;
  }

  Chart by_step() const {
    std::vector<Group> groups;
    std::vector<HeatMap> maps;
    for (size_t i = 0; i < attributes_.size(); ++i) {
      if (keys_.names.size() > kMostKeysAsLines) {
        maps.push_back(map_of(i));
      } else {
        add_group(groups, paths_of(i), i);
      }
    }
    Chart chart = chart_of_panels(std::move(groups), Chart::Across::kSteps);
    chart.maps = std::move(maps);
    return chart;
  }

 private:
  // Calls visit(key, row, mean) for each of the attribute's rows that has one.
  template <class Visit>
  void for_each_mean(size_t attribute, Visit visit) const {
    check_interrupt();
    for (size_t i = 0; i < rows_.size(); ++i) {
      const double mean = rows_[i].statistics.mean * attributes_[attribute].factor;
      if (rows_[i].attribute == attribute && std::isfinite(mean))
        visit(keys_.places[i], rows_[i], mean);
    }
  }

  // The baseline is the same for every key.
  static void set_spot(Trace& baseline, Spot spot) {
    const auto place = std::ranges::lower_bound(baseline.spots, spot.x, {}, &Spot::x);
    if (std::isfinite(spot.y) && (place == baseline.spots.end() || place->x != spot.x))
      baseline.spots.insert(place, spot);
  }

  void add_group(std::vector<Group>& groups, std::vector<Trace> traces, size_t attribute) const {
    std::erase_if(traces, [](const Trace& trace) { return trace.spots.empty(); });
    if (!traces.empty()) groups.push_back({std::move(traces), attributes_[attribute].scale});
  }

  std::vector<Trace> paths_of(size_t attribute) const {
    const Meaning& meaning = attributes_[attribute];
    std::vector<Trace> traces;
    for (const std::string& key : keys_.names) {
      const bool is_only = keys_.names.size() == 1 && !rows_.front().key;
      traces.push_back({is_only          ? "mean of " + meaning.name
                        : traces.empty() ? fmt::format("mean of {}, for {}", meaning.name, key)
                                         : key,
                        {},
                        1});
      if (!is_only) traces.back().stock = key;
    }
    Trace baseline{"baseline", {}, 1, Trace::Shape::kLine, kGrey};
    baseline.is_dashed = true;
    for_each_mean(attribute, [&](int key, const SummaryRow& row, double mean) {
      traces[key].spots.push_back({row.step, mean});
      set_spot(baseline, {row.step, row.baseline * meaning.factor});
    });
    traces.push_back(std::move(baseline));
    return traces;
  }

  HeatMap map_of(size_t attribute) const {
    const Meaning& meaning = attributes_[attribute];
    MapMaker map(fmt::format("mean of {}{}, by key and step", meaning.name,
                             meaning.scale == Meaning::Scale::kPercent ? " in percent" : ""));
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].attribute != attribute) continue;
      map.add(keys_.names[keys_.places[i]], std::to_string(rows_[i].step),
              rows_[i].statistics.mean * meaning.factor);
    }
    return map.finish();
  }

  std::span<const SummaryRow> rows_;
  std::span<const Meaning> attributes_;
  Keys keys_;
};

std::string days_of(int horizon) {
  return fmt::format("{} day{}", horizon, horizon == 1 ? "" : "s");
}

}  // namespace

Chart chart_of_summary(std::span<const SummaryRow> rows, std::span<const Meaning> attributes) {
  const SummaryChart chart(rows, attributes);
  return std::ranges::any_of(rows, &SummaryRow::step) ? chart.by_step() : chart.by_key();
}

Chart chart_of_sheet(std::span<const Score> scores) {
  std::vector<std::string> factors;
  std::vector<std::string> quantiles;
  std::vector<Group> groups;
  MapMaker ics("IC, by factor and horizon");
  for (const auto& [factor, horizon, statistic, value] : scores) {
    if (place_in(factors, factor) == groups.size())
      groups.push_back({{}, Meaning::Scale::kPercent});
    if (statistic == "ic") ics.add(factor, days_of(horizon), value);
    if (!statistic.starts_with('q')) continue;
    std::vector<Trace>& traces = groups.back().traces;
    if (statistic == "q1") {
      const std::string lead = traces.empty() ? factor + ": mean return a day, over " : "";
      traces.push_back({lead + days_of(horizon), {}, 0, Trace::Shape::kBars});
      traces.back().stock = days_of(horizon);
    }
    const auto place = static_cast<int>(place_in(quantiles, statistic));
    if (std::isfinite(value)) traces.back().spots.push_back({place, 100 * value / horizon});
  }
  for (Group& group : groups)
    std::erase_if(group.traces, [](const Trace& trace) { return trace.spots.empty(); });
  std::erase_if(groups, [&](const Group& group) {
    return group.traces.empty() || factors.size() > kMostFactorPanels;
  });
  Chart chart = chart_of_panels(std::move(groups), Chart::Across::kNames);
  chart.names = std::move(quantiles);
  if (factors.size() > 1) chart.maps.push_back(ics.finish());
  return chart;
}

void MapMaker::add(std::string_view row, std::string_view column, double value, bool is_chosen) {
  check_interrupt();
  const Cell cell{place_in(rows_, row), place_in(columns_, column)};
  if (rows_.size() * columns_.size() > kMostCells)
    throw Error(sqlstate::kLimit, "a heat map cannot have more than {} cells", kMostCells);
  if (is_chosen) chosen_ = cell;
  if (!std::isfinite(value)) return;
  auto& [total, count] = totals_[cell];
  total += value;
  ++count;
}

HeatMap MapMaker::finish() const {
  HeatMap map{label_, columns_, rows_, std::vector<double>(rows_.size() * columns_.size(), NAN)};
  const auto index_of = [&](Cell cell) { return cell.first * columns_.size() + cell.second; };
  for (const auto& [cell, total] : totals_) map.values[index_of(cell)] = total.first / total.second;
  if (chosen_) map.chosen = index_of(*chosen_);
  return map;
}

}  // namespace mimsy::chart
