// Finds what looks wrong in a stock's history.
#include "mimsy/market/checks.h"

#include <fmt/format.h>

#include "mimsy/market/actions.h"
#include "mimsy/market/returns.h"

namespace mimsy {
namespace {

// `size` is the larger of the two closes over the smaller, and `trading` is the day's turnover over
// the previous day's.
bool is_like_split(double size, double before, double after, double trading) {
  // A price of a few cents doubles on one tick.
  constexpr double kLeastPrice = 0.5;
  if (std::max(before, after) < kLeastPrice || trading > 2.5) return false;
  const double tolerance = size > 4 ? 0.1 : std::isnan(trading) ? 0.03 : 0.06;
  return std::abs(size / std::round(size) - 1) < tolerance;
}

}  // namespace

void check_steps(const Series& close, const Splits& splits, const std::function<Series()>& volumes,
                 Findings& findings) {
  constexpr double kLeastStep = 1.85;
  const std::span values = close.values.span();
  std::vector<size_t> steps;
  for (size_t i = 1; i < values.size(); ++i) {
    if (values[i] <= kLeastStep * values[i - 1] && values[i - 1] <= kLeastStep * values[i])
      continue;
    // A series that goes below zero is not a price, and may be any multiple of the day before.
    if (values[i] < 0 || values[i - 1] < 0) return;
    if (values[i] != 0 && values[i - 1] != 0) steps.push_back(i);
  }
  const Series volume = steps.empty() ? Series() : volumes();
  for (const size_t i : steps) {
    const Day day = close.days.at(i);
    // After a gap this long, no move is suspicious.
    if (day - close.days.at(i - 1) > kLongestGapInHistory) continue;
    const double before = values[i - 1];
    const double after = values[i];
    const double size = std::max(before / after, after / before);
    const double trading = after * value_on(volume, day) / (before * value_before(volume, day));
    const std::string move = fmt::format("goes from {:.6g} to {:.6g}", before, after);
    const auto has_its_size = [&](const Split& split) {
      return std::abs(split.day - day) <= 100 &&
             std::abs(split_size(split.ratio) / size - 1) < 0.06;
    };
    if (std::ranges::any_of(splits, has_its_size)) {
      findings.push_back(
          {day, "jump beside a split", move + ", as if its split were in only some of its prices"});
    } else if (size > 70 && size < 140) {
      findings.push_back({day, "100-fold step", move + ", as between pence and pounds"});
    } else if (is_like_split(size, before, after, std::isfinite(trading) ? trading : NAN)) {
      findings.push_back(
          {day, "jump with no split", move + ", like a split that is not on record"});
    }
  }
}

void check_gaps(const Days& days, Findings& findings) {
  constexpr Day kShortestGap = 31;
  // A quick test first: a gap of kShortestGap days leaves 16 aligned bits of some word empty.
  const Words words = days.words();
  const auto has_empty_quarter = [&](const uint64_t& stored) {
    // The days before the first and after the last are not a gap, so their bits are set.
    uint64_t word = stored;
    if (&stored == &words.front()) word |= ~(~uint64_t{0} << std::countr_zero(stored));
    if (&stored == &words.back()) word |= ~(~uint64_t{0} >> std::countl_zero(stored));
    return (word & 0xffff) == 0 || (word >> 16 & 0xffff) == 0 || (word >> 32 & 0xffff) == 0 ||
           word >> 48 == 0;
  };
  if (std::ranges::none_of(words, has_empty_quarter)) return;
  const std::vector<Day> list = days.list();
  const auto gap_before = [&](size_t i) {
    return i == 0 || i >= list.size() ? kLastDay : list[i] - list[i - 1];
  };
  for (size_t i = 1; i < list.size(); ++i) {
    // A monthly series has such gaps throughout, so a gap is compared with its neighbours.
    const Day gap = gap_before(i);
    if (gap < kShortestGap ||
        gap < std::min(10 * std::min(gap_before(i - 1), gap_before(i + 1)), kLongestGapInHistory))
      continue;
    findings.push_back({list[i], "long gap", fmt::format("has its first close in {} days", gap)});
  }
}

void check_ranges(const Series& high, const Series& low, Findings& findings) {
  const Days days = high.days & low.days;
  const Values highs = high.on(days);
  const Values lows = low.on(days);
  for (size_t i = 0; i < days.size(); ++i) {
    if (highs[i] >= lows[i]) continue;
    findings.push_back(
        {days.at(i), "high below low",
         fmt::format("has a high of {:.6g}, below its low of {:.6g}", highs[i], lows[i])});
  }
}

void check_dividends(const Series& close, const Series& dividends, Findings& findings) {
  dividends.for_each([&](Day day, double amount) {
    if (!is_impossible_dividend(close, day, amount, 0.2)) return;
    findings.push_back(
        {day, "impossible dividend",
         fmt::format(
             "has a dividend of {:.6g} on a close of {:.6g}, which does not fall by it{}", amount,
             value_before(close, day),
             is_impossible_dividend(close, day, amount, 1) ? ", so returns leave it out" : "")});
  });
}

}  // namespace mimsy
