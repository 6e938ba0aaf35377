// Shared arrays of numbers, laid out for vector kernels.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "mimsy/series/pool.h"

namespace mimsy {

// A view of a shared buffer. Only its maker writes to it, before anyone else sees it.
class Values {
 public:
  // Kernels may read this many numbers past either end of any view, and write as many past the
  // end of a new one, so that no loop needs a scalar tail.
  static constexpr size_t kPadding = 32;

  Values() = default;
  // The numbers are left uninitialised.
  explicit Values(size_t size)
      : buffer_((size + 2 * kPadding) * sizeof(double)),
        data_(buffer_.data<double>() + kPadding),
        size_(size) {}
  Values(size_t size, double each);

  size_t size() const { return size_; }
  double* data() { return data_; }
  const double* data() const { return data_; }
  double& operator[](size_t i) { return data_[i]; }
  double operator[](size_t i) const { return data_[i]; }
  std::span<const double> span() const { return {data_, size_}; }

  Values slice(size_t begin, size_t end) const {
    Values result = *this;
    result.data_ += begin;
    result.size_ = end - begin;
    return result;
  }

 private:
  static inline std::array<double, 2 * kPadding> only_padding_{};

  SharedBlock buffer_;
  double* data_ = &only_padding_[kPadding];
  size_t size_ = 0;
};

}  // namespace mimsy
