// What is known of numbers that are all multiples of one amount, as prices in cents are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace mimsy {

// Each number is within rounding of a whole number of quanta, so their sums can be exact.
struct Quantum {
  static constexpr uint64_t kMostInOne = uint64_t{1} << 40;

  bool is_known() const { return in_one != 0; }

  // That of both sets of numbers together.
  Quantum operator|(Quantum other) const {
    const double both = std::max(bound, other.bound);
    if (in_one == other.in_one) return {in_one, both};
    if (!is_known() || !other.is_known()) return {};
    return Quantum{in_one, both}.divided(other.in_one / std::gcd(in_one, other.in_one));
  }

  // With each quantum cut into so many.
  Quantum divided(uint64_t parts) const {
    return parts <= kMostInOne / std::max<uint64_t>(in_one, 1) ? Quantum{in_one * parts, bound}
                                                               : Quantum{};
  }

  uint64_t in_one = 0;  // how many quanta make 1, such as 100 for cents; 0 if nothing is known
  double bound = 0;     // no number has a greater magnitude
};

// That of no numbers at all.
inline constexpr Quantum kAnyQuantum{1, 0};

}  // namespace mimsy
