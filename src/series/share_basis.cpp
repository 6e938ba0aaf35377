// Tells whether new numbers for a stock are in the same shares as those that are stored.
#include "mimsy/series/share_basis.h"

#include <algorithm>
#include <cmath>

#include "mimsy/series/operands.h"

namespace mimsy {
namespace {

// A smaller change may be an adjustment for dividends. Six for five is the least usual split.
constexpr double kLeastSplit = 1.19;
// For prices that are rounded to cents.
constexpr double kRounding = 0.01;

bool is_near(double a, double b, double tolerance = kRounding) {
  return std::abs(a / b - 1) <= tolerance;
}

bool is_large(double ratio) { return ratio > 0 && std::max(ratio, 1 / ratio) >= kLeastSplit; }

bool is_on_record(double ratio, const Splits& splits) {
  return !is_near(ratio, 1) && std::ranges::any_of(splits, [&](const Split& split) {
    return is_near(ratio, split.ratio, kRounding / 4) ||
           is_near(1 / ratio, split.ratio, kRounding / 4);
  });
}

bool is_usual_split(double ratio) {
  const double size = std::max(ratio, 1 / ratio);
  return ratio > 0 && is_large(ratio) &&
         is_near(size, size < 1.75 ? 1.5 : std::round(size), kRounding / 10);
}

// A correction changes a day or two, each by its own amount. A split changes all days alike.
bool is_other_basis(const Series& ratios, size_t at, size_t neighbour, bool extends,
                    const Splits& splits) {
  const double ratio = ratios.values[at];
  if (ratios.size() == 1) return extends && (is_usual_split(ratio) || is_on_record(ratio, splits));
  if (!is_large(ratio) && !is_on_record(ratio, splits)) return false;
  if (is_near(ratio, ratios.values[neighbour])) return true;
  // The split itself may lie between the two.
  const Day later = ratios.days.at(std::max(at, neighbour));
  return at < neighbour && std::ranges::any_of(splits, [&](const Split& split) {
           return split.day <= later && split.day > ratios.days.at(at) &&
                  is_on_record(ratio / ratios.values[neighbour], {split});
         });
}

// With no day in common: the new closes contain a split of their own span, and start that far
// below.
std::optional<BasisChange> find_step(const Series& stored, const Series& loaded,
                                     const Splits& splits) {
  constexpr Day kLongestGap = 10;
  const Day first = loaded.days.first();
  const size_t before = stored.days.count_before(first);
  if (before == 0 || first - stored.days.at(before - 1) > kLongestGap) return {};
  const double ratio = loaded.values[0] / stored.values[before - 1];
  for (const Split& split : splits) {
    if (split.day > first && split.day <= loaded.days.last() && is_large(split.ratio) &&
        is_near(ratio * split.ratio, 1, 0.08) && lacking_in(loaded, {split}).empty()) {
      return BasisChange{first, 1 / split.ratio, first, true};
    }
  }
  return {};
}

}  // namespace

std::optional<BasisChange> find_basis_change(const Series& stored, const Series& loaded,
                                             const Splits& splits) {
  if (stored.days.empty() || loaded.days.empty()) return {};
  const Series ratios = calculate(Arithmetic::kDivide, &loaded, &stored);
  if (ratios.days.empty()) return find_step(stored, loaded, splits);
  const size_t last = ratios.size() - 1;
  const bool extends = loaded.size() > 1;
  const bool at_start = is_other_basis(ratios, 0, 1, extends, splits);
  const bool at_end = is_other_basis(ratios, last, last - 1, extends, splits);
  const bool strands_start = at_start && stored.days.first() < loaded.days.first();
  const bool strands_end = at_end && stored.days.last() > loaded.days.last();
  if (!at_start && !strands_end) return {};
  const size_t shown = at_start ? 0 : last;
  size_t same = ratios.size();
  while (same > 1 && is_near(ratios.values[same - 1], 1)) --same;
  return BasisChange{ratios.days.at(shown), ratios.values[shown],
                     same == ratios.size() ? loaded.days.last() : ratios.days.at(same) - 1,
                     strands_start || strands_end};
}

Series implied_dividends(const Series& close, const Series& adjusted, const Days& days) {
  const Series factor = calculate(Arithmetic::kDivide, &adjusted, &close);
  const Days wanted = days & factor.days;
  const Values closes = close.on(factor.days);
  Values amounts(wanted.size());
  size_t next = 0;
  for (const uint32_t index : factor.days.indexes_of(wanted)) {
    const double share = index == 0 ? 0 : 1 - factor.values[index - 1] / factor.values[index];
    // Any less is lost in rounding.
    amounts[next++] = share > 1e-4 ? share * closes[index - 1] : NAN;
  }
  return keep_finite(wanted, amounts);
}

std::optional<double> find_hidden_split(const Series& known, const Series& loaded) {
  constexpr size_t kFewestDividends = 3;
  const Series ratios = calculate(Arithmetic::kDivide, &known, &loaded);
  if (ratios.size() < kFewestDividends) return {};
  std::vector<double> sorted(ratios.values.span().begin(), ratios.values.span().end());
  std::ranges::sort(sorted);
  const double median = sorted[sorted.size() / 2];
  const auto agree = std::ranges::count_if(
      sorted, [&](double ratio) { return is_near(ratio, median, 2 * kRounding); });
  if (!is_large(median) || static_cast<size_t>(agree) * 5 < sorted.size() * 3) return {};
  // Splits are ratios of small whole numbers, which undoes the rounding.
  const double size = std::max(median, 1 / median);
  const double quarters = std::round(size * 4) / 4;
  const double exact = is_near(size, quarters) ? quarters : size;
  return median > 1 ? exact : 1 / exact;
}

}  // namespace mimsy
