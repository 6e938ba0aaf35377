// Aggregates over a frame of rows that SQL moves a row at a time.
#include "mimsy/series/frames.h"

#include <array>
#include <set>
#include <utility>

#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

bool has_value(FrameRow row) { return std::isfinite(row.x) && std::isfinite(row.y); }

// A fold that keeps the first and last values.
struct EndsFold {
  struct Total {
    double first;
    double last;
  };
  static constexpr Total kNothing{NAN, NAN};
  static Total of(double value) { return {value, value}; }
  static Total combine(Total a, Total b) {
    return {std::isnan(a.first) ? b.first : a.first, std::isnan(b.last) ? a.last : b.last};
  }
};

// `finish` takes the fold's total and the count.
template <class Fold, auto finish>
class Folded final : public FrameAggregate {
 public:
  Folded(Frame frame, int /*period*/) : window_(frame) {}

 private:
  void push(FrameRow row) override {
    if constexpr (std::is_floating_point_v<typename Fold::Total>) {
      window_.push(row.x);
    } else {
      window_.push(Fold::of(row.x));
    }
  }
  void pop(FrameRow /*row*/) override { window_.pop(); }
  std::optional<double> value() const override { return finish(window_.total(), count()); }

  Sliding<Fold> window_;
};

double as_is(long double total, size_t /*count*/) { return static_cast<double>(total); }
double mean(long double total, size_t count) { return static_cast<double>(total / count); }
std::optional<double> deviation(SpreadFold::Total total, size_t /*count*/) {
  return total.deviation();
}

template <Arithmetic op>
double change(EndsFold::Total ends, size_t /*count*/) {
  return calculate_constants(op, ends.last, ends.first);
}

class Median final : public FrameAggregate {
 public:
  Median(Frame /*frame*/, int /*period*/) {}

 private:
  void push(FrameRow row) override {
    (!high_.empty() && row.x >= *high_.begin() ? high_ : low_).insert(row.x);
    balance();
  }

  void pop(FrameRow row) override {
    std::multiset<double>& half = row.x <= *low_.rbegin() ? low_ : high_;
    if (const auto found = half.find(row.x); found != half.end()) half.erase(found);
    balance();
  }

  void balance() {
    if (low_.size() > high_.size() + 1) high_.insert(low_.extract(std::prev(low_.end())));
    if (high_.size() > low_.size()) low_.insert(high_.extract(high_.begin()));
  }

  std::optional<double> value() const override {
    return low_.size() > high_.size() ? *low_.rbegin()
                                      : part_way(*low_.rbegin(), *high_.begin(), 0.5);
  }

  std::multiset<double> low_;
  std::multiset<double> high_;
};

class Ema final : public FrameAggregate {
 public:
  Ema(Frame frame, int period) : smoothing_(frame, period, 2 / (period + 1.0)) {}

 private:
  void push(FrameRow row) override { smoothing_.push(row.x); }
  void pop(FrameRow /*row*/) override { smoothing_.pop(); }
  std::optional<double> value() const override { return smoothing_.value(); }

  Smoothing smoothing_;
};

// Wilder's relative strength index. A frame of n values has n - 1 changes.
class Rsi final : public FrameAggregate {
 public:
  Rsi(Frame frame, int period) : gains_(frame, period, 1.0 / period), losses_(gains_) {}

 private:
  void push(FrameRow row) override {
    const double before = std::exchange(last_, row.x);
    if (count() == 1) return;
    const double move = calculate_constants(Arithmetic::kSubtract, row.x, before);
    gains_.push(std::max(move, 0.0));
    losses_.push(std::max(-move, 0.0));
  }

  void pop(FrameRow /*row*/) override {
    if (count() == 1) return;
    gains_.pop();
    losses_.pop();
  }

  std::optional<double> value() const override {
    const double gain = gains_.value().value_or(0);
    return 100 * (gain / (gain + losses_.value().value_or(0)));
  }

  Smoothing gains_;
  Smoothing losses_;
  double last_ = 0;
};

// Whether the frame's last row is the day of a cross.
template <Comparison side>
class Crosses final : public FrameAggregate {
 public:
  Crosses(Frame /*frame*/, int /*period*/) {}

 private:
  void push(FrameRow row) override {
    was_beyond_ = std::exchange(beyond_, compare_constants(side, row.x, row.y) == true);
  }
  void pop(FrameRow /*row*/) override {}
  std::optional<double> value() const override {
    if (count() < 2 || !last_row_has_value()) return {};
    return beyond_ && !was_beyond_ ? 1 : 0;
  }

  bool beyond_ = false;
  bool was_beyond_ = false;
};

template <class Aggregate>
std::unique_ptr<FrameAggregate> make(Frame frame, int period) {
  return std::make_unique<Aggregate>(frame, period);
}

using enum FrameFunction::Second;

// clang-format off
constexpr std::array<FrameFunction, 12> kFunctions{{
  {"average", kNone, make<Folded<SumFold, mean>>, "the mean"},
  {"sum", kNone, make<Folded<SumFold, as_is>>, "the sum"},
  {"min", kNone, make<Folded<MinFold, as_is>>, "the least value"},
  {"max", kNone, make<Folded<MaxFold, as_is>>, "the greatest value"},
  {"move", kNone, make<Folded<EndsFold, change<Arithmetic::kSubtract>>>, "the last value minus the first"},
  {"pcmove", kNone, make<Folded<EndsFold, change<Arithmetic::kPercentChange>>>, "the move, in percent of the first value"},
  {"stdev", kNone, make<Folded<SpreadFold, deviation>>, "the sample deviation"},
  {"median", kNone, make<Median>, "the median"},
  {"ema", kPeriod, make<Ema>, "the exponential average, from the mean of the first n values"},
  {"rsi", kPeriod, make<Rsi>, "Wilder's relative strength index"},
  {"crosses_above", kNumber, make<Crosses<Comparison::kGreater>>, "x is above y on the last row, and was not on the one before"},
  {"crosses_below", kNumber, make<Crosses<Comparison::kLess>>, "x is below y on the last row, and was not on the one before"},
}};
// clang-format on

}  // namespace

void FrameAggregate::add(FrameRow row) {
  last_row_has_value_ = has_value(row);
  if (!last_row_has_value_) return;
  ++count_;
  push(row);
}

void FrameAggregate::remove(FrameRow row) {
  if (!has_value(row) || count_ == 0) return;
  pop(row);
  --count_;
}

std::optional<double> FrameAggregate::result() const {
  const std::optional<double> number = count_ == 0 ? std::nullopt : value();
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::span<const FrameFunction> frame_functions() { return kFunctions; }

}  // namespace mimsy
