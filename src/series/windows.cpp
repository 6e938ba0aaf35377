// Aggregates over the windows of a series.
#include "mimsy/series/windows.h"

#include <numeric>
#include <utility>

namespace mimsy {
namespace {

template <class Combine>
Series slide(const Series& series, Window window, bool average) {
  return fold_windows<Combine>(
      series.days, window, [&](size_t i, size_t) { return series.values[i]; },
      [=](auto total, size_t size) { return average ? total / static_cast<int>(size) : total; });
}

template <class Combine>
Series extreme(const Series& series, Window window) {
  if (window.length || window.side != Window::Side::kBack)
    return slide<Combine>(series, window, false);
  Values so_far(series.size());
  std::partial_sum(series.values.data(), series.values.data() + series.size(), so_far.data(),
                   [](double a, double b) { return Combine::combine(a, b); });
  return {series.days, std::move(so_far)};
}

Reach ends_ahead(const Days& days, Window window) {
  Reach ends = reach(days, *window.length);
  if (window.side == Window::Side::kAheadOrToEnd && !days.empty()) {
    ends.targets.resize(days.size(), days.size() - 1);
    ends.end = days.size();
  }
  return ends;
}

}  // namespace

std::optional<size_t> Window::width_in(size_t size) const {
  const int* width = length && side == Side::kBack ? std::get_if<int>(&*length) : nullptr;
  if (width == nullptr || std::cmp_greater(*width, size)) return {};
  return *width;
}

bool are_within(const Values& values, double bound) {
  const Values sizes = calculate(Unary::kAbs, values).values;
  const auto count = [&](Comparison op, double than) {
    return count_bits_before(mark_where(op, sizes, than, sizes.size()), sizes.size());
  };
  return count(Comparison::kGreater, bound) == 0 &&
         count(Comparison::kGreater, 1 / bound) == count(Comparison::kGreater, 0);
}

WindowWalk::WindowWalk(const Days& days, Window window) : window_(window) {
  size_t end = days.size();
  if (window.side != Window::Side::kBack) {
    end = far_ends_.emplace(ends_ahead(days, window)).end;
  } else if (window.length && std::holds_alternative<int>(*window.length)) {
    begin_ = std::get<int>(*window.length) - 1;
  } else if (window.length) {
    begin_ = far_ends_.emplace(reach(days, reversed(*window.length))).begin;
  }
  full_ = days.slice(begin_, end);
}

Series window(Fold fold, const Series& series, Window window) {
  if (const auto width = window.width_in(series.size());
      width && rolls_accurately(fold, series.values, *width)) {
    Calculated result = roll(fold, series.values, *width);
    if (result.finite) {
      return {series.days.slice(*width - 1, series.size()), std::move(result.values)};
    }
  }
  if (fold == Fold::kMin) return extreme<MinFold>(series, window);
  if (fold == Fold::kMax) return extreme<MaxFold>(series, window);
  return with_enough_precision(window, {&series.values}, [&]<class Number>(Number) {
    return slide<SumOf<Number>>(series, window, fold == Fold::kAverage);
  });
}

Series last_in(const Series& series, Window window) {
  if (window.side == Window::Side::kBack) return series;
  if (window.side == Window::Side::kAhead) return shift(series, *window.length);
  return {series.days, gather(series.values, ends_ahead(series.days, window).targets)};
}

Series moved_back(const Series& series, const Days& days, size_t count) {
  Days moved = days.pick(days.mark(series.days), count);
  Values values = series.values.slice(series.size() - moved.size(), series.size());
  return {std::move(moved), std::move(values)};
}

}  // namespace mimsy
