// Restates prices, volumes and dividends for splits, once.
#include "mimsy/series/splits.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "mimsy/series/operands.h"

namespace mimsy {
namespace {

// Whether going from `before` to `after` is more like a split by `ratio` than like no split.
bool jumps(double before, double after, double ratio) {
  const double fall = std::log(std::abs(before / after));
  return !std::isfinite(fall) || std::abs(fall - std::log(ratio)) < std::abs(fall);
}

// Only a fall that no ordinary day brings can be found away from its date.
bool is_clear_jump(const Series& prices, size_t next, double ratio) {
  return next > 0 && next < prices.size() && std::max(ratio, 1 / ratio) >= 1.5 &&
         std::abs(prices.values[next - 1] / prices.values[next] / ratio - 1) < 0.1;
}

std::optional<Day> jump_near(const Series& prices, const Split& split, const Splits& all,
                             const Splits& placed) {
  constexpr size_t kRowsBefore = 25;
  constexpr size_t kRowsAfter = 3;
  const size_t next = prices.days.count_before(split.day);
  for (size_t at = next + kRowsAfter; at > 0 && at + kRowsBefore >= next; --at) {
    const auto is_there = [&](const Split& other) {
      return prices.days.count_before(other.day) == at;
    };
    if (is_clear_jump(prices, at, split.ratio) && std::ranges::none_of(all, is_there) &&
        std::ranges::none_of(placed, is_there) &&
        std::abs(prices.days.at(at) - split.day) <= kMostDaysMoved) {
      return prices.days.at(at);
    }
  }
  return {};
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

Splits without_repeats(const Splits& splits, const Series& prices) {
  constexpr Day kFewDays = 5;
  Splits kept;
  for (const Split& split : splits) {
    if (kept.empty() || kept.back().ratio != split.ratio ||
        split.day - kept.back().day > kFewDays) {
      kept.push_back(split);
      continue;
    }
    const size_t first = prices.days.count_before(kept.back().day);
    const size_t second = prices.days.count_before(split.day);
    const auto shows = [&](size_t before, size_t after, double ratio) {
      return before > 0 && after < prices.size() &&
             jumps(prices.values[before - 1] / ratio, prices.values[after], split.ratio);
    };
    if (shows(first, second, split.ratio)) {
      kept.push_back(split);
    } else if (shows(second, second, 1)) {
      kept.back() = split;
    }
  }
  return kept;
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
    for (const Split& split : std::span(first, end)) {
      const double said = basis_on(basis, split.day);
      if (said == kPricesLack || (said == kNotKnown && jumped)) {
        lacking.push_back(split);
      } else if (const std::optional<Day> day =
                     said == kNotKnown ? jump_near(prices, split, splits, lacking) : std::nullopt) {
        lacking.push_back({*day, split.ratio});
      }
    }
  }
  std::ranges::sort(lacking, {}, &Split::day);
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
  bool finite = true;
  for (size_t left = splits.size() + 1, end = series.size(); left-- > 0;) {
    const size_t begin = left == 0 ? 0 : series.days.count_before(splits[left - 1].day);
    const Values part = series.values.slice(begin, end);
    const Arithmetic op =
        measure == Measure::kPerShare ? Arithmetic::kDivide : Arithmetic::kMultiply;
    const Calculated restated =
        growth == 1 ? Calculated{part, true} : calculate(op, part, growth, part.size());
    std::memcpy(values.data() + begin, restated.values.data(), part.span().size_bytes());
    finite = finite && restated.finite;
    end = begin;
    if (left != 0) growth *= splits[left - 1].ratio;
  }
  return series_from(series.days, {std::move(values), finite});
}

double date_number(Day day) {
  return year_of(day) * 10000.0 + month_of(day) * 100 + unsigned{to_date(day).day()};
}

Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits,
                         const Splits& lacking_in_prices) {
  if (splits.empty()) return dividends;
  const Days unsure = dividends.days - as_of.days;
  const Series amounts{unsure, dividends.on(unsure)};
  Splits lacking;
  std::ranges::copy_if(splits, std::back_inserter(lacking), [&](const Split& split) {
    // Over a longer time, dividends can grow as much as a split would change them.
    constexpr Day kAboutAYear = 400;
    const Series near = amounts.between({split.day - kAboutAYear, split.day + kAboutAYear});
    const size_t next = near.days.count_before(split.day);
    return next == 0 || next == near.size() ||
           jumps(near.values[next - 1], near.values[next], split.ratio);
  });
  Values values = copy_of(dividends.values);
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const double said = as_of.days.contains(day) ? as_of.values[as_of.days.count_before(day)] : NAN;
    const double stated = std::fmax(date_number(day), said);
    double growth = 1;
    for (const Split& split : std::isnan(said)       ? lacking
                              : said == kAsThePrices ? lacking_in_prices
                                                     : splits) {
      growth *= date_number(split.day) > stated ? split.ratio : 1;
    }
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
