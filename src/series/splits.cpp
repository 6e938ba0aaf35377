// Restates prices, volumes and dividends for splits, once.
#include "mimsy/series/splits.h"

#include <algorithm>
#include <cmath>

#include "mimsy/series/operands.h"

namespace mimsy {
namespace {

// Whether going from `before` to `after` is more like a split by `ratio` than like no split.
bool jumps(double before, double after, double ratio) {
  const double fall = std::log(std::abs(before / after));
  return !std::isfinite(fall) || std::abs(fall - std::log(ratio)) < std::abs(fall);
}

double basis_on(const Series& basis, Day day) {
  const size_t steps = basis.days.count_before(day + 1);
  return steps == 0 ? kNotKnown : basis.values[steps - 1];
}

Values copy_of(const Values& values) {
  Values copy(values.size());
  std::ranges::copy(values.span(), copy.data());
  return copy;
}

}  // namespace

Splits splits_in(const Series& ratios, Day until) {
  Splits splits;
  size_t index = 0;
  ratios.days.for_each([&](Day day) {
    const double ratio = ratios.values[index++];
    if (day <= until && ratio > 0 && ratio != 1) splits.push_back({day, ratio});
  });
  return splits;
}

double growth_since(const Splits& splits, Day day) {
  double growth = 1;
  for (const Split& split : splits) growth *= split.day > day ? split.ratio : 1;
  return growth;
}

Splits lacking_in(const Series& prices, const Splits& splits, const Series& basis) {
  Splits lacking;
  // Splits between the same two prices show as one jump.
  for (auto first = splits.begin(), end = first; first != splits.end(); first = end) {
    const size_t next = prices.days.count_before(first->day);
    end = std::find_if(first, splits.end(), [&](const Split& split) {
      return prices.days.count_before(split.day) != next;
    });
    double known = 1;
    double unknown = 1;
    for (const Split& split : std::span(first, end)) {
      const double said = basis_on(basis, split.day);
      known *= said == kPricesLack ? split.ratio : 1;
      unknown *= said == kNotKnown ? split.ratio : 1;
    }
    const bool jumped = next == 0 || next == prices.size() ||
                        jumps(prices.values[next - 1] / known, prices.values[next], unknown);
    std::copy_if(first, end, std::back_inserter(lacking), [&](const Split& split) {
      const double said = basis_on(basis, split.day);
      return said == kPricesLack || (said == kNotKnown && jumped);
    });
  }
  return lacking;
}

Splits lacking_in_adjusted(const Series& adjusted, const Series& close,
                           const Splits& lacking_in_close) {
  if (lacking_in_close.empty()) return {};
  const Series factor = calculate(Arithmetic::kDivide, &close, &adjusted);
  Splits lacking;
  std::ranges::copy_if(lacking_in_close, std::back_inserter(lacking), [&](const Split& split) {
    const size_t next = factor.days.count_before(split.day);
    if (next == 0 || next == factor.size()) return !lacking_in(adjusted, {split}).empty();
    return !jumps(factor.values[next - 1], factor.values[next], split.ratio);
  });
  return lacking;
}

Series restate(const Series& series, const Splits& splits, Measure measure) {
  if (splits.empty() || series.days.count_before(splits.back().day) == 0) return series;
  Values values(series.size());
  double growth = 1;
  for (size_t left = splits.size() + 1, end = series.size(); left-- > 0;) {
    const size_t begin = left == 0 ? 0 : series.days.count_before(splits[left - 1].day);
    const Values part = series.values.slice(begin, end);
    const Arithmetic op =
        measure == Measure::kPerShare ? Arithmetic::kDivide : Arithmetic::kMultiply;
    std::ranges::copy((growth == 1 ? part : calculate(op, part, growth, part.size()).values).span(),
                      values.data() + begin);
    end = begin;
    if (left != 0) growth *= splits[left - 1].ratio;
  }
  return keep_finite(series.days, values);
}

double date_number(Day day) {
  return year_of(day) * 10000.0 + month_of(day) * 100 + unsigned{to_date(day).day()};
}

Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits) {
  if (splits.empty()) return dividends;
  const Days unsure = dividends.days - as_of.days;
  const Series amounts{unsure, dividends.on(unsure)};
  Splits lacking;
  std::ranges::copy_if(splits, std::back_inserter(lacking), [&](const Split& split) {
    // Over a longer time, dividends can grow as much as a split would change them.
    constexpr Day kAboutAYear = 400;
    return !lacking_in(amounts.between({split.day - kAboutAYear, split.day + kAboutAYear}), {split})
                .empty();
  });
  Values values = copy_of(dividends.values);
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const bool is_sure = as_of.days.contains(day);
    const double stated =
        std::max(date_number(day), is_sure ? as_of.values[as_of.days.count_before(day)] : 0);
    double growth = 1;
    for (const Split& split : is_sure ? splits : lacking)
      growth *= date_number(split.day) > stated ? split.ratio : 1;
    values[index++] /= growth;
  });
  return keep_finite(dividends.days, values);
}

Series with_dividends(const Series& close, const Series& dividends) {
  Values values = copy_of(close.values);
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const size_t next = close.days.count_before(day);
    if (next < close.size()) values[next] += dividends.values[index];
    ++index;
  });
  return keep_finite(close.days, values);
}

}  // namespace mimsy
