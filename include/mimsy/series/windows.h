// Aggregates over the windows of a series.
#pragma once

#include <cmath>

#include "mimsy/interrupt.h"
#include "mimsy/series/period.h"
#include "mimsy/series/rolling.h"
#include "mimsy/series/sliding.h"

namespace mimsy {

// Looking back, a day's window is the last n values, those in (day - span, day], or with no length
// all values so far. Looking ahead, it is the values after the day, up to the one that shift()
// would read. A window that is not full has no value, unless it may stop at the series' end.
struct Window {
  enum class Side { kBack, kAhead, kAheadOrToEnd };

  std::optional<Period> length;
  Side side = Side::kBack;

  // The n of "the last n values", if that is what it is and `size` values fill it.
  std::optional<size_t> width_in(size_t size) const;
};

Series window(Fold fold, const Series& series, Window window);

// The value at the end of each window. An empty one ends at the day itself.
Series last_in(const Series& series, Window window);

// Moves each value of `series` to `count` of `days` earlier. Those must include its own.
Series moved_back(const Series& series, const Days& days, size_t count);

// Goes through the windows of some days, a value at a time.
class WindowWalk {
 public:
  WindowWalk(const Days& days, Window window);

  Frame frame() const { return window_.length ? Frame::kSliding : Frame::kGrowing; }

  // Values enter and leave by their indexes, and `result` describes those that are in.
  template <class Enter, class Leave, class Result>
  Series run(Enter enter, Leave leave, Result result) const {
    Values results(full_.size());
    for (size_t place = 0, first = 0, next = 0; place < results.size(); ++place) {
      if (place % 65536 == 0) check_interrupt();
      const auto [begin, end] = bounds(begin_ + place);
      while (next < end) enter(next++);
      while (first < begin) leave(first++);
      results[place] = begin < end ? result() : NAN;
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

// `lift` makes the value at an index a Combine::Total, and `finish` a total and a size a number.
template <class Combine, class Lift, class Finish>
Series fold_windows(const Days& days, Window window, Lift lift, Finish finish) {
  const WindowWalk walk(days, window);
  Sliding<Combine> held(walk.frame());
  return walk.run([&](size_t i) { held.push(lift(i)); }, [&](size_t) { held.pop(); },
                  [&] { return static_cast<double>(finish(held.total(), held.size())); });
}

}  // namespace mimsy
