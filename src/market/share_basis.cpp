// Tells whether new numbers for a stock are in the same shares as those that are stored.
#include "mimsy/market/seams.h"

#include <algorithm>
#include <cmath>

#include "mimsy/series/series.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

// A smaller change may be an adjustment for dividends. Six for five is the smallest usual split.
constexpr double kLeastSplit = 1.19;
// The relative tolerance for prices that are rounded to cents.
constexpr double kRounding = 0.01;

bool is_near(double a, double b, double tolerance = kRounding) {
  return std::abs(a / b - 1) <= tolerance;
}

bool is_large(double ratio) { return ratio > 0 && split_size(ratio) >= kLeastSplit; }

// Finds a split, or consecutive splits, whose combined ratio or its inverse is within `tolerance`
// of `ratio`, and returns the number that matched.
std::optional<double> matching_splits(double ratio, std::span<const Split> splits,
                                      double tolerance) {
  for (; !splits.empty(); splits = splits.subspan(1)) {
    double size = 1;
    for (const Split& split : splits) {
      size *= split.ratio;
      if (is_near(ratio, size, tolerance)) return size;
      if (is_near(ratio, 1 / size, tolerance)) return 1 / size;
    }
  }
  return {};
}

bool is_on_record(double ratio, const Splits& splits) {
  return !is_near(ratio, 1) && matching_splits(ratio, splits, kRounding / 4);
}

bool is_usual_split(double ratio) {
  const double size = split_size(ratio);
  return ratio > 0 && is_large(ratio) &&
         is_near(size, size < 1.75 ? 1.5 : std::round(size), kRounding / 10);
}

// A correction changes a day or two, each by its own amount. A split changes all days alike.
bool is_other_basis(const Series& ratios, size_t at, size_t neighbour, const Days& loaded,
                    const Splits& splits) {
  const double ratio = ratios.values[at];
  const bool is_split = is_usual_split(ratio) || is_on_record(ratio, splits);
  if (ratios.size() == 1) return is_split && loaded.size() > 1;
  // A file that fills a gap may have just one day in common with each side of it.
  const auto [first, last] = std::minmax({ratios.days.at(at), ratios.days.at(neighbour)});
  if (is_split && loaded.between({first, last}).size() > 2) return true;
  if (!is_large(ratio) && !is_on_record(ratio, splits)) return false;
  if (is_near(ratio, ratios.values[neighbour])) return true;
  // The two days' ratios may differ because the split itself lies between them.
  const Day later = ratios.days.at(std::max(at, neighbour));
  return at < neighbour && std::ranges::any_of(splits, [&](const Split& split) {
           return split.day <= later && split.day > ratios.days.at(at) &&
                  is_on_record(ratio / ratios.values[neighbour], {split});
         });
}

// Where the loaded closes meet the stored ones that lie before them, or after.
struct Edge {
  DayRange days;
  Day loaded_day;
  double ratio;  // the loaded close over the stored one
};

std::optional<Edge> edge_of(const Series& stored, const Series& loaded, bool at_start) {
  const Day day = at_start ? loaded.days.first() : loaded.days.last();
  const size_t index =
      at_start ? stored.days.count_before(day) - 1 : stored.days.count_before(day + 1);
  if (index >= stored.size()) return {};
  const Day other = stored.days.at(index);
  return Edge{{std::min(day, other), std::max(day, other)},
              day,
              loaded.values[at_start ? 0 : loaded.size() - 1] / stored.values[index]};
}

bool has_split(const Edge& edge, const Splits& splits) {
  return split_factor_since(splits, edge.days.first) != split_factor_since(splits, edge.days.last);
}

// Finds a jump at the edge that is the size of a later split, which only one side then contains.
std::optional<BasisChange> find_step(const Series& stored, const Series& loaded, const Edge& edge,
                                     const Splits& splits) {
  constexpr Day kLongestGap = 45;
  const bool is_new = !stored.days.contains(edge.loaded_day) ||
                      !is_near(stored.values[stored.days.count_before(edge.loaded_day)],
                               loaded.values[loaded.days.count_before(edge.loaded_day)]);
  if (!is_new || edge.days.last - edge.days.first > kLongestGap || has_split(edge, splits))
    return {};
  const auto later = std::ranges::upper_bound(splits, edge.days.last, {}, &Split::day);
  const std::optional<double> size = matching_splits(edge.ratio, {later, splits.end()}, 0.15);
  if (!size || !is_clear_ratio(*size)) return {};
  return BasisChange{edge.loaded_day, *size, edge.loaded_day, true};
}

}  // namespace

std::optional<BasisChange> find_basis_change(const Series& stored, const Series& loaded,
                                             const Splits& splits) {
  if (stored.days.empty() || loaded.days.empty()) return {};
  const Series ratios = calculate(Arithmetic::kDivide, &loaded, &stored);
  bool is_restated = false;
  for (const bool at_start : {true, false}) {
    const size_t at = at_start ? 0 : ratios.size() - 1;
    const bool differs = !ratios.days.empty() &&
                         is_other_basis(ratios, at, at_start ? 1 : at - 1, loaded.days, splits);
    const std::optional<Edge> edge = edge_of(stored, loaded, at_start);
    is_restated = is_restated || (at_start && differs && !edge);
    if (!edge) continue;
    // A correction, as of pence to pounds, removes a jump at the edge; a change of basis makes one.
    const bool mends = differs && is_large(ratios.values[at]) && !is_large(edge->ratio) &&
                       !has_split(*edge, splits);
    if (differs && !mends)
      return BasisChange{ratios.days.at(at), ratios.values[at], ratios.days.at(at), true};
    if (std::optional<BasisChange> step = find_step(stored, loaded, *edge, splits)) return step;
  }
  if (!is_restated) return {};
  size_t same = ratios.size();
  while (same > 1 && is_near(ratios.values[same - 1], 1)) --same;
  return BasisChange{ratios.days.first(), ratios.values[0],
                     same == ratios.size() ? loaded.days.last() : ratios.days.at(same) - 1, false};
}

Series implied_dividends(const Series& close, const Series& adjusted, const Days& days) {
  const Series factor = calculate(Arithmetic::kDivide, &adjusted, &close);
  const Days wanted = days & factor.days;
  const Values closes = close.on(factor.days);
  Values amounts(wanted.size());
  size_t next = 0;
  for (const uint32_t index : factor.days.indexes_of(wanted)) {
    const double yield = index == 0 ? 0 : 1 - factor.values[index - 1] / factor.values[index];
    // A smaller yield than this cannot be told from rounding.
    amounts[next++] = yield > 1e-4 ? yield * closes[index - 1] : NAN;
  }
  return keep_finite(wanted, amounts);
}

std::optional<double> find_hidden_split(const Series& known, const Series& loaded) {
  constexpr size_t kFewestDividends = 3;
  const Series ratios = calculate(Arithmetic::kDivide, &known, &loaded);
  if (ratios.size() < kFewestDividends) return {};
  std::vector<double> all(ratios.values.span().begin(), ratios.values.span().end());
  const double median = nth_of(all, all.size() / 2);
  const auto agree = std::ranges::count_if(
      all, [&](double ratio) { return is_near(ratio, median, 2 * kRounding); });
  if (!is_large(median) || static_cast<size_t>(agree) * 5 < all.size() * 3) return {};
  // Splits are ratios of small whole numbers, which undoes the rounding.
  const double size = split_size(median);
  const double quarters = std::round(size * 4) / 4;
  const double exact = is_near(size, quarters) ? quarters : size;
  return median > 1 ? exact : 1 / exact;
}

}  // namespace mimsy
