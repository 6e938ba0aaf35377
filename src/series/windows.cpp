// Aggregates over the windows of a series.
#include "mimsy/series/windows.h"

#include <utility>

namespace mimsy {
namespace {

template <class Combine, bool average = false>
Series slide(const Series& series, Window window) {
  return fold_windows<Combine>(
      series.days, window, [&](size_t i, size_t) { return series.values[i]; },
      [](auto total, size_t size) { return average ? total / static_cast<int>(size) : total; });
}

struct StreakFold {
  struct Total {
    int size;
    int opening;  // the streak at its start
    int closing;
    int longest;
  };
  static constexpr Total kNothing{};
  static Total combine(Total a, Total b) {
    return {a.size + b.size, a.opening + (a.opening == a.size ? b.opening : 0),
            b.closing + (b.closing == b.size ? a.closing : 0),
            std::max({a.longest, b.longest, a.closing + b.opening})};
  }
};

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
  if (const auto width = window.width_in(series.size()); width && rolls_accurately(fold, *width)) {
    Calculated result = roll(fold, series.values, *width);
    if (result.finite) {
      return {series.days.slice(*width - 1, series.size()), std::move(result.values)};
    }
  }
  if (window.is_all_so_far() && (fold == Fold::kMin || fold == Fold::kMax))
    return {series.days, fold_so_far(fold, series.values)};
  if (fold == Fold::kMin) return slide<MinFold>(series, window);
  if (fold == Fold::kMax) return slide<MaxFold>(series, window);
  return with_enough_precision(window, {&series.values}, [&]<class Number>(Number) {
    return fold == Fold::kAverage ? slide<SumOf<Number>, true>(series, window)
                                  : slide<SumOf<Number>>(series, window);
  });
}

Series first_in(const Series& series, Window window) {
  return WindowWalk(series.days, window).map([&](size_t begin, size_t) {
    return series.values[begin];
  });
}

Series longest_streak(const Series& series, Window window) {
  return fold_windows<StreakFold>(
      series.days, window,
      [&](size_t i, size_t) {
        const int holds = series.values[i] != 0 ? 1 : 0;
        return StreakFold::Total{1, holds, holds, holds};
      },
      [](StreakFold::Total total, size_t) { return total.longest; });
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
