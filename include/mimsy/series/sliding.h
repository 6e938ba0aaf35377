// A window that values enter and leave in order.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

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

}  // namespace mimsy
