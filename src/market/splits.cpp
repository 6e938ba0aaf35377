// Restates prices, volumes and dividends for splits, once.
#include "mimsy/market/splits.h"

#include <cmath>

#include "mimsy/series/series.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

// Whether the close falls on the ex-date `day` by `amount`, and clearly not by `other`.
bool falls_by(const Series& close, Day day, double amount, double other) {
  const double before = value_before(close, day);
  const double fall = before - value_from(close, day);
  const double miss = std::abs(fall - other);
  return miss > 4 * std::abs(fall - amount) &&
         miss > 4 * usual_move(close, close.days.count_before(day)) * before;
}

Values copy_of(const Values& values) {
  Values copy(values.size());
  std::ranges::copy(values.span(), copy.data());
  return copy;
}

}  // namespace

Splits splits_in(const Series& ratios) {
  Splits splits;
  ratios.for_each([&](Day day, double ratio) {
    if (ratio > 0 && ratio != 1) splits.push_back({day, ratio});
  });
  return splits;
}

bool jumps(double before, double after, double ratio) {
  const double fall = std::log(std::abs(before / after));
  return !std::isfinite(fall) || std::abs(fall - std::log(ratio)) < std::abs(fall);
}

double usual_move(const Series& prices, size_t index) {
  constexpr size_t kReach = 15;
  std::vector<double> moves;
  for (size_t i = std::max(index, kReach + 1) - kReach; i < std::min(index + kReach, prices.size());
       ++i) {
    const double move = std::abs(std::log(prices.values[i] / prices.values[i - 1]));
    if (i != index && std::isfinite(move)) moves.push_back(move);
  }
  if (moves.empty()) return 0;
  // Among normally distributed moves, this turns the median size into the standard deviation.
  return 1.5 * nth_of(moves, (moves.size() - 1) / 2);
}

double split_factor_since(const Splits& splits, Day day) {
  double growth = 1;
  for (const Split& split : splits) growth *= split.day > day ? split.ratio : 1;
  return growth;
}

Splits lacking_in_adjusted(const Series& adjusted, const Series& close,
                           const Splits& lacking_in_close) {
  if (lacking_in_close.empty()) return {};
  const Series factor = calculate(Arithmetic::kDivide, &close, &adjusted);
  Splits lacking;
  std::ranges::copy_if(lacking_in_close, std::back_inserter(lacking), [&](const Split& split) {
    const size_t next = factor.days.count_before(split.day);
    if (next == 0 || next == factor.size())
      return jumps(value_before(adjusted, split.day), value_from(adjusted, split.day), split.ratio);
    return !jumps(factor.values[next - 1], factor.values[next], split.ratio);
  });
  return lacking;
}

Series restate(const Series& series, const Splits& splits, Measure measure) {
  if (splits.empty() || series.days.count_before(splits.back().day) == 0) return series;
  const Arithmetic op = measure == Measure::kPerShare ? Arithmetic::kDivide : Arithmetic::kMultiply;
  std::vector<double> growth_from(splits.size() + 1, 1);
  for (size_t i = splits.size(); i-- > 0;) growth_from[i] = growth_from[i + 1] * splits[i].ratio;
  Values values(series.size());
  bool finite = true;
  // A kernel writes past the end of its stretch, so the earliest goes first.
  for (size_t i = 0, begin = 0; i <= splits.size(); ++i) {
    const size_t end = i < splits.size() ? series.days.count_before(splits[i].day) : series.size();
    if (begin == end) continue;
    const double growth = growth_from[i];
    const Values part = series.values.slice(begin, end);
    if (growth == 1) {
      std::ranges::copy(part.span(), &values[begin]);
    } else {
      finite &= calculate_into(&values[begin], op, part, growth, part.size());
    }
    begin = end;
  }
  return series_from(series.days, {std::move(values), finite});
}

Series restate_dividends(const Series& dividends, const Series& as_of, const Splits& splits,
                         const Splits& lacking_in_prices, const Series& close) {
  if (splits.empty()) return dividends;
  const Days unsure = dividends.days - as_of.days;
  const Series amounts{unsure, dividends.on(unsure)};
  Splits lacking;
  std::ranges::copy_if(splits, std::back_inserter(lacking), [&](const Split& split) {
    // Compare only within a year: over longer, dividends can grow as much as a split changes them.
    constexpr Day kAboutAYear = 400;
    const Series near = amounts.between({split.day - kAboutAYear, split.day + kAboutAYear});
    const size_t next = near.days.count_before(split.day);
    if (next == 0) return true;
    const Day day = near.days.at(next - 1);
    const double amount = near.values[next - 1];
    if (next == near.size()) return !falls_by(close, day, amount, amount / split.ratio);
    return jumps(amount, near.values[next], split.ratio) ||
           falls_by(close, day, amount / split.ratio, amount);
  });
  Values values = copy_of(dividends.values);
  size_t index = 0;
  dividends.days.for_each([&](Day day) {
    const double said = value_on(as_of, day);
    const double stated = std::fmax(date_number(day), said);
    double growth = 1;
    for (const Split& split : std::isnan(said)       ? lacking
                              : said == kAsThePrices ? lacking_in_prices
                                                     : splits) {
      // A dividend on the day of a reverse split is paid on the old shares.
      const bool is_with_it = split.ratio < 1 && split.day == day && !(said > date_number(day));
      growth *= date_number(split.day) > stated || is_with_it ? split.ratio : 1;
    }
    values[index++] /= growth;
  });
  return keep_finite(dividends.days, values);
}

Series with_dividends(const Series& close, const Series& dividends) {
  Values values = copy_of(close.values);
  dividends.for_each([&](Day day, double amount) {
    const size_t next = close.days.count_before(day);
    if (next < close.size()) values[next] += amount;
  });
  return keep_finite(close.days, values);
}

}  // namespace mimsy
