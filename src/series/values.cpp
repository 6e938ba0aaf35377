// Buffers for Values, reused from one stock to the next.
#include "mimsy/series/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <utility>

namespace mimsy {
namespace {

constexpr std::align_val_t kAlignment{64};

// Handing large blocks back to malloc after each stock makes it shrink and regrow the heap.
// Reusing the buffer freed last also keeps the work in cache.
class Pool {
 public:
  double* take(int size_class) {
    Free*& list = lists_.at(size_class);
    if (list == nullptr) return static_cast<double*>(operator new(bytes(size_class), kAlignment));
    idle_bytes_ -= bytes(size_class);
    return reinterpret_cast<double*>(std::exchange(list, list->next));
  }

  void give(double* buffer, int size_class) {
    if (idle_bytes_ + bytes(size_class) > kMostIdleBytes) {
      operator delete(buffer, kAlignment);
      return;
    }
    idle_bytes_ += bytes(size_class);
    lists_[size_class] = new (buffer) Free{lists_[size_class]};
  }

 private:
  struct Free {
    Free* next;
  };

  static constexpr size_t kMostIdleBytes = size_t{8} << 20;
  static size_t bytes(int size_class) { return sizeof(double) << size_class; }

  std::array<Free*, 48> lists_{};
  size_t idle_bytes_ = 0;
};

constinit Pool pool;

}  // namespace

Values::Values(size_t size) : size_(size) {
  const int size_class = static_cast<int>(std::bit_width(size + 2 * kPadding - 1));
  buffer_.reset(pool.take(size_class), [=](double* buffer) { pool.give(buffer, size_class); });
  data_ = buffer_.get() + kPadding;
}

Values Values::of(std::span<const double> numbers) {
  Values result(numbers.size());
  std::ranges::copy(numbers, result.data());
  return result;
}

}  // namespace mimsy
