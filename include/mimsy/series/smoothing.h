// Exponential smoothing of a window that may slide.
#pragma once

#include <deque>
#include <optional>

#include "mimsy/series/sliding.h"

namespace mimsy {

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
