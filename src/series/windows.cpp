// Aggregates over the windows of a series.
#include "mimsy/series/windows.h"

#include "mimsy/series/sliding.h"

namespace mimsy {
namespace {

// Folds, for each index from `begin` on, the size_at(index) values that end there.
template <class Combine, class SizeAt>
Series slide_with(const Series& series, size_t begin, bool average, SizeAt size_at) {
  if (begin == series.size()) return {};
  Values result(series.size() - begin);
  Sliding<Combine> window(size_at(series.size() - 1) == series.size() ? Frame::kGrowing
                                                                      : Frame::kSliding);
  for (size_t i = 0; i < series.size(); ++i) {
    window.push(series.values[i]);
    if (i < begin) continue;
    const size_t size = size_at(i);
    while (window.size() > size) window.pop();
    const auto total = window.total();
    result[i - begin] = static_cast<double>(average ? total / static_cast<int>(size) : total);
  }
  return keep_finite(series.days.slice(begin, series.size()), result);
}

template <class SizeAt>
Series slide(Fold fold, const Series& series, size_t begin, SizeAt size_at) {
  if (fold == Fold::kMin) return slide_with<MinFold>(series, begin, false, size_at);
  if (fold == Fold::kMax) return slide_with<MaxFold>(series, begin, false, size_at);
  return slide_with<SumFold>(series, begin, fold == Fold::kAverage, size_at);
}

Series window_of_days(Fold fold, const Series& series, size_t width) {
  if (width > series.size()) return {};
  if (rolls_accurately(fold, width)) {
    Calculated result = roll(fold, series.values, width);
    if (result.finite) {
      return {series.days.slice(width - 1, series.size()), std::move(result.values)};
    }
  }
  return slide(fold, series, width - 1, [=](size_t) { return width; });
}

}  // namespace

Series window(Fold fold, const Series& series, Period length) {
  if (const auto* width = std::get_if<int>(&length)) return window_of_days(fold, series, *width);
  const Reach before = reach(series.days, reversed(length));
  return slide(fold, series, before.begin, [&](size_t i) { return i - before[i]; });
}

Series running(Fold fold, const Series& series) {
  return slide(fold, series, 0, [](size_t i) { return i + 1; });
}

}  // namespace mimsy
