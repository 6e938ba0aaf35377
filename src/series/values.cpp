// Shared arrays of numbers.
#include "mimsy/series/values.h"

#include <algorithm>

#include "mimsy/series/pool.h"

namespace mimsy {

Values::Values(size_t size) : size_(size) {
  const size_t padded = size + 2 * kPadding;
  const auto release = [padded](double* buffer) { Pooled<double>().deallocate(buffer, padded); };
  buffer_.reset(Pooled<double>().allocate(padded), release, Pooled<double>());
  data_ = buffer_.get() + kPadding;
}

Values::Values(size_t size, double each) : Values(size) { std::fill_n(data_, size, each); }

}  // namespace mimsy
