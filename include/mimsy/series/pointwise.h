// Vector kernels that work value by value. They know nothing of days.
#pragma once

#include <algorithm>
#include <cmath>
#include <variant>

#include "mimsy/series/bits.h"
#include "mimsy/series/values.h"

namespace mimsy {

// a and b tie when |a - b| <= kTie * max(|a|, |b|).
inline constexpr double kTie = 1e-11;

inline bool exceeds(double a, double b) {
  return a - b > kTie * std::max(std::abs(a), std::abs(b));
}

enum class Arithmetic {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kAddPercent,     // a + |a| * b / 100; no value where a is 0
  kPercentChange,  // 100 * (a - b) / |b|
  kGreatest,
  kLeast,
  kRelativeChange,  // (a - b) / |b|
};

enum class Unary {
  kAbs,
  kSqrt,
  kLog,
  kExp,
  kSign,
  kFloor,           // these two take a number that ties with a boundary to be on it
  kRound,           // a half goes away from 0
  kPercentPerUnit,  // 100 / |x|
};

enum class Comparison { kLess, kAtMost, kEqual, kUnequal, kAtLeast, kGreater };

// A kernel's operand: an array of `count` numbers, or one constant that stands for all of them.
using Numbers = std::variant<Values, double>;

struct Calculated {
  Values values;
  bool finite;  // true guarantees that every value is finite; false only means that one may not be
};

Calculated calculate(Arithmetic op, const Numbers& a, const Numbers& b, size_t count);
// The same, into part of a Values whose later numbers it may spoil. It gives Calculated::finite.
bool calculate_into(double* out, Arithmetic op, const Numbers& a, const Numbers& b, size_t count);
Calculated calculate(Unary function, const Values& values);

struct Total {
  double sum = 0;
  double count = 0;

  double mean() const { return sum / count; }
  void operator+=(Total other) { *this = {sum + other.sum, count + other.count}; }
};

// The sum and the count of the finite values.
Total total_of(const Values& values);
// Adds to totals[k] the total over i of (now[i + k] - then[i]) * weights[i]. All three pointers
// must point into Values, because the kernel reads into the padding.
void add_changes(const double* now, const double* then, const double* weights, size_t count,
                 std::span<Total> totals);

// Unlike the other kernels, these two write nothing past the end.
void fill_with(std::span<double> values, double each);
// Adds factor * values[i] to totals[i].
void add_scaled(std::span<const double> values, double factor, double* totals);

// Whether every value is 0, or has a magnitude from 1 / bound to bound.
bool are_within(const Values& values, double bound);

// Bits past `count` are unspecified, here and in mark_finite().
Bits mark_where(Comparison op, const Numbers& a, const Numbers& b, size_t count);
Bits mark_finite(const Values& values);

// The values whose bits are set in `marks`, of which there must be `count`.
Values compress(const Values& values, std::span<const uint64_t> marks, size_t count);

Values gather(const Values& values, std::span<const uint32_t> indexes);

// Takes the value from `a` for each set bit of `marks`, and from `b` for each clear bit.
Calculated blend(std::span<const uint64_t> marks, const Numbers& a, const Numbers& b, size_t count);

}  // namespace mimsy
