// Aggregates over the windows of a series.
#pragma once

#include <algorithm>
#include <cmath>

#include "mimsy/interrupt.h"
#include "mimsy/series/folds.h"
#include "mimsy/series/period.h"
#include "mimsy/series/rolling.h"

namespace mimsy {

// Looking back, a day's window is the last n values, those in (day - span, day], or with no length
// all values so far. Looking ahead, it is the values after the day, up to the one that shift()
// would read. A window that is not full has no value, unless it may stop at the series' end.
struct Window {
  enum class Side { kBack, kAhead, kAheadOrToEnd };

  std::optional<Period> length;
  Side side = Side::kBack;

  bool is_all_so_far() const { return !length && side == Side::kBack; }
  // The n of a window of "the last n values". Nothing for any other window, or if n exceeds `size`.
  std::optional<size_t> width_in(size_t size) const;
};

// The sum, average, minimum or maximum of each window. For a product, see indicators.h.
Series window(Fold fold, const Series& series, Window window);

Series first_in(const Series& series, Window window);
// The most values in a row that are not 0.
Series longest_streak(const Series& series, Window window);

// The value at the end of each window. An empty window ends at the day itself.
Series last_in(const Series& series, Window window);

// Moves each value `count` places earlier in `days`, which must include all the series' days.
Series moved_back(const Series& series, const Days& days, size_t count);

// Whether the values can be multiplied as doubles without overflow or underflow. Null passes.
inline bool are_moderate(const Values* values) {
  return values == nullptr || are_within(*values, 1e60);
}

// Visits the window of each day that has a full one. With no length, that is all values so far.
class WindowWalk {
 public:
  WindowWalk(const Days& days, Window window);

  // The series of result(begin, end) over each nonempty window's indexes. Neither bound goes back.
  template <class Result>
  Series map(Result result) const {
    Values results(full_.size());
    for (size_t place = 0; place < results.size(); ++place) {
      if (place % 65536 == 0) check_interrupt();
      const auto [begin, end] = bounds(begin_ + place);
      results[place] = begin < end ? static_cast<double>(result(begin, end)) : NAN;
    }
    return keep_finite(full_, results);
  }

 private:
  std::pair<size_t, size_t> bounds(size_t index) const {
    if (window_.side != Window::Side::kBack) return {index + 1, (*far_ends_)[index] + 1};
    if (far_ends_) return {(*far_ends_)[index] + 1, index + 1};
    return {window_.length ? index - begin_ : 0, index + 1};
  }

  Window window_;
  std::optional<Reach> far_ends_;
  size_t begin_ = 0;
  Days full_;
};

// Folds each window from two parts that meet at a *pivot*, which is always one of its values, and
// so never subtracts. lift(index, pivot) makes a value a Combine::Total, and finish(total, size) a
// number.
template <class Combine, class Lift, class Finish>
Series fold_windows(const Days& days, Window window, Lift lift, Finish finish) {
  using Total = typename Combine::Total;
  if (window.is_all_so_far()) {
    Values results(days.size());
    Total so_far = Combine::kNothing;
    for (size_t i = 0, count = days.size(); i < count; ++i) {
      so_far = Combine::combine(so_far, lift(i, 0));
      results[i] = static_cast<double>(finish(so_far, i + 1));
    }
    return keep_finite(days, results);
  }
  if (const size_t size = days.size(); window.width_in(size) == size) {
    // There is one window, whose four quarters can be folded side by side.
    std::array<Total, 4> parts{Combine::kNothing, Combine::kNothing, Combine::kNothing,
                               Combine::kNothing};
    const size_t quarter = size / 4;
    for (size_t i = 0; i < quarter; ++i) {
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k)
        parts[k] = Combine::combine(parts[k], lift(k * quarter + i, 0));
    }
    for (size_t i = 4 * quarter; i < size; ++i) parts[3] = Combine::combine(parts[3], lift(i, 0));
    const Total all = Combine::combine(Combine::combine(parts[0], parts[1]),
                                       Combine::combine(parts[2], parts[3]));
    return keep_finite(days.slice(size - 1, size),
                       Values(1, static_cast<double>(finish(all, size))));
  }
  std::vector<Total> older;  // the totals from the pivot back to each earlier value
  Total newer = Combine::kNothing;
  size_t split = 0;  // just after the pivot
  size_t next = 0;
  return WindowWalk(days, window).map([&](size_t begin, size_t end) {
    if (begin >= split) {
      split = next = end;
      if (older.size() < end - begin) older.resize(end - begin);
      Total total = newer = Combine::kNothing;
      for (size_t i = end; i-- > begin;)
        older[split - 1 - i] = total = Combine::combine(lift(i, split - 1), total);
    }
    for (; next < end; ++next) newer = Combine::combine(newer, lift(next, split - 1));
    return finish(Combine::combine(older[split - 1 - begin], newer), end - begin);
  });
}

// Runs fold(Number{}) with double, if that is precise enough for the window's additions and the
// values leave room to multiply. Otherwise it uses long double, which is several times slower.
template <class Fold>
Series with_enough_precision(Window window, std::initializer_list<const Values*> inputs,
                             Fold fold) {
  const bool is_short = window.length && most_days_in(*window.length) <= kMostAdditions;
  return is_short && std::ranges::all_of(inputs, are_moderate) ? fold(0.0) : fold(0.0L);
}

}  // namespace mimsy
