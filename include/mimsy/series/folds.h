// Folds of values that enter a window and leave it in order.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <optional>
#include <vector>

#include "mimsy/series/series.h"

namespace mimsy {

// Each fold has a Total, the Total of nothing, and an associative way to combine two.

template <class Number>
struct SumOf {
  using Total = Number;
  static constexpr Total kNothing = 0;
  static Total combine(Total a, Total b) { return a + b; }
};

// The wider type keeps long sums accurate, and lets an average survive a sum that overflows.
using SumFold = SumOf<long double>;

struct MinFold {
  using Total = double;
  static constexpr Total kNothing = std::numeric_limits<double>::infinity();
  static Total combine(Total a, Total b) { return std::min(a, b); }
};

struct MaxFold {
  using Total = double;
  static constexpr Total kNothing = -std::numeric_limits<double>::infinity();
  static Total combine(Total a, Total b) { return std::max(a, b); }
};

// Whether values ever leave a window. One that only grows need not keep them.
enum class Frame { kGrowing, kSliding };

// Folds the window in amortised O(1) without ever subtracting, so a value that has left leaves no
// trace. Each older value is kept as the total from itself to a pivot; the newer have one total.
template <class Fold>
class Sliding {
 public:
  using Total = typename Fold::Total;

  explicit Sliding(Frame frame) : frame_(frame) {}

  size_t size() const { return size_; }

  void push(Total value) {
    ++size_;
    if (frame_ == Frame::kSliding) newer_.push_back(value);
    newer_total_ = Fold::combine(newer_total_, value);
  }

  void pop() {
    if (older_.empty()) {
      Total total = Fold::kNothing;
      for (auto value = newer_.rbegin(); value != newer_.rend(); ++value) {
        total = Fold::combine(*value, total);
        older_.push_back(total);
      }
      newer_.clear();
      newer_total_ = Fold::kNothing;
    }
    older_.pop_back();
    --size_;
  }

  Total total() const {
    return older_.empty() ? newer_total_ : Fold::combine(older_.back(), newer_total_);
  }

 private:
  Frame frame_;
  size_t size_ = 0;
  std::vector<Total> older_;  // oldest last
  std::vector<Total> newer_;
  Total newer_total_ = Fold::kNothing;
};

// Merges means and squared deviations (Chan, Golub and LeVeque), which loses nothing to a large
// mean.
struct SpreadFold {
  struct Total {
    double count;
    long double mean;
    long double squares;
    double least;
    double most;

    bool is_flat() const { return !exceeds(most, least); }

    // The sample standard deviation: 0 if all the values tie, and nothing for fewer than two.
    std::optional<double> deviation() const {
      if (count < 2) return {};
      if (is_flat()) return 0;
      return static_cast<double>(std::sqrt(squares / (count - 1)));
    }
  };

  static constexpr Total kNothing{0, 0, 0, MinFold::kNothing, MaxFold::kNothing};
  static Total of(double value) { return {1, value, 0, value, value}; }

  // `values` must not be empty.
  static Total of(std::span<const double> values) {
    const auto [least, most] = std::ranges::minmax(values);
    return around(values.front(), values, least, most);
  }
  // The total of `values`, measured from a `centre` that lies among them so that little cancels.
  static Total around(long double centre, std::span<const double> values, double least,
                      double most) {
    long double sum = 0;
    long double squares = 0;
    for (const double value : values) {
      sum += value - centre;
      squares += (value - centre) * (value - centre);
    }
    const auto count = static_cast<double>(values.size());
    return {count, centre + sum / count, squares - sum * sum / count, least, most};
  }
  static Total combine(const Total& a, const Total& b) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double count = a.count + b.count;
    const long double gap = b.mean - a.mean;
    const long double step = gap * b.count / count;
    return {count, a.mean + step, a.squares + b.squares + gap * step * a.count,
            MinFold::combine(a.least, b.least), MaxFold::combine(a.most, b.most)};
  }
};

// Starts from the mean of the first `period` values, and moves by `rate` towards each later one.
class Smoothing {
 public:
  Smoothing(Frame frame, size_t period, double rate)
      : frame_(frame), period_(period), rate_(rate), seed_(frame), steps_(frame) {}

  void push(double value) {
    if (seed_.size() < period_) return seed_.push(value);
    steps_.push({1 - rate_, rate_ * value});
    if (frame_ == Frame::kSliding) later_.push_back(value);
  }

  void pop() {
    seed_.pop();
    if (later_.empty()) return;
    seed_.push(later_.front());
    later_.pop_front();
    steps_.pop();
  }

  std::optional<double> value() const {
    if (seed_.size() < period_) return {};
    const Steps::Total steps = steps_.total();
    return static_cast<double>(seed_.total() / period_) * steps.scale + steps.offset;
  }

 private:
  // A step is the map s -> s * scale + offset, and so is any number of them in a row.
  struct Steps {
    struct Total {
      double scale;
      double offset;
    };
    static constexpr Total kNothing{1, 0};
    static Total combine(Total a, Total b) {
      return {a.scale * b.scale, a.offset * b.scale + b.offset};
    }
  };

  Frame frame_;
  size_t period_;
  double rate_;
  Sliding<SumFold> seed_;
  Sliding<Steps> steps_;
  std::deque<double> later_;  // the values after the seed, one for each of steps_
};

}  // namespace mimsy
