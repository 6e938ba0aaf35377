// Vector kernels that work value by value.
#include "mimsy/series/pointwise.h"

#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/pointwise.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/compress-inl.h"
#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Reads an array or a constant through the same instructions.
class Reader {
 public:
  using Spare = std::array<double, kLanes>;

  // A constant is copied into every lane of `spare`, which must outlive the reader.
  HWY_INLINE Reader(const Numbers& numbers, Spare& spare) : data_(spare.data()) {
    if (const auto* values = std::get_if<Values>(&numbers)) {
      data_ = values->data();
      index_mask_ = ~size_t{0};
    } else {
      spare.fill(std::get<double>(numbers));
    }
  }

  HWY_INLINE Vector operator[](size_t i) const { return load(data_ + (i & index_mask_)); }

 private:
  const double* data_;
  size_t index_mask_ = 0;
};

HWY_INLINE Vector power(Vector a, Vector b) {
  if (hn::AllTrue(kDoubles, hn::Eq(b, splat(2)))) return hn::Mul(a, a);
  if (hn::AllTrue(kDoubles, hn::Eq(b, splat(0.5)))) return hn::Sqrt(a);
  std::array<double, kLanes> bases{};
  std::array<double, kLanes> exponents{};
  store(a, bases.data());
  store(b, exponents.data());
  for (size_t i = 0; i < kLanes; ++i) bases[i] = std::pow(bases[i], exponents[i]);
  return load(bases.data());
}

template <Arithmetic op>
HWY_INLINE Vector apply(Vector a, Vector b) {
  if constexpr (op == Arithmetic::kAdd) return difference(a, hn::Neg(b));
  if constexpr (op == Arithmetic::kSubtract) return difference(a, b);
  if constexpr (op == Arithmetic::kMultiply) return hn::Mul(a, b);
  if constexpr (op == Arithmetic::kDivide) return hn::Div(a, b);
  if constexpr (op == Arithmetic::kPower) return power(a, b);
  // Adding each number's product with 0 keeps the NaN of a constant that has no value.
  if constexpr (op == Arithmetic::kGreatest || op == Arithmetic::kLeast) {
    return hn::Add(op == Arithmetic::kGreatest ? hn::Max(a, b) : hn::Min(a, b),
                   hn::Add(hn::Mul(a, splat(0)), hn::Mul(b, splat(0))));
  }
  if constexpr (op == Arithmetic::kAddPercent) {
    const Vector less = hn::Mul(hn::Abs(a), hn::Mul(b, splat(-0.01)));
    return hn::IfThenElse(hn::Eq(a, splat(0)), splat(NAN), difference(a, less));
  }
  if constexpr (op == Arithmetic::kPercentChange) {
    return hn::Div(hn::Mul(splat(100), difference(a, b)), hn::Abs(b));
  }
  if constexpr (op == Arithmetic::kRelativeChange) return hn::Div(difference(a, b), hn::Abs(b));
}

template <Arithmetic op>
bool calculate_all(const Numbers& left, const Numbers& right, size_t count, double* out) {
  alignas(64) std::array<Reader::Spare, 2> spare{};
  const Reader a(left, spare[0]);
  const Reader b(right, spare[1]);
  // Adding 0 turns -0 into 0.
  return fill_with(
      out, count, [&](size_t i) MIMSY_INLINED { return hn::Add(apply<op>(a[i], b[i]), splat(0)); });
}

bool calculate_kernel(Arithmetic op, const Numbers& a, const Numbers& b, size_t count,
                      double* out) {
  using enum Arithmetic;
  switch (op) {
    case kAdd: return calculate_all<kAdd>(a, b, count, out);
    case kSubtract: return calculate_all<kSubtract>(a, b, count, out);
    case kMultiply: return calculate_all<kMultiply>(a, b, count, out);
    case kDivide: return calculate_all<kDivide>(a, b, count, out);
    case kPower: return calculate_all<kPower>(a, b, count, out);
    case kAddPercent: return calculate_all<kAddPercent>(a, b, count, out);
    case kPercentChange: return calculate_all<kPercentChange>(a, b, count, out);
    case kGreatest: return calculate_all<kGreatest>(a, b, count, out);
    case kLeast: return calculate_all<kLeast>(a, b, count, out);
    case kRelativeChange: return calculate_all<kRelativeChange>(a, b, count, out);
  }
  return false;
}

bool unary_kernel(Unary function, const double* x, size_t count, double* out) {
  if (function == Unary::kLog || function == Unary::kExp) {
    // The C library's log and exp are right to the last bit or so, on every CPU.
    for (size_t i = 0; i < count; ++i)
      out[i] = function == Unary::kLog ? std::log(x[i]) : std::exp(x[i]);
    return false;
  }
  return fill_with(out, count, [&](size_t i) MIMSY_INLINED {
    if (function == Unary::kSqrt) return hn::Sqrt(load(x + i));
    const Vector value = load(x + i);
    const Vector size = hn::Abs(value);
    // A large number's tolerance would be more than its fraction.
    const Vector nudge = hn::Min(tolerance(value), splat(1e-4));
    if (function == Unary::kSign)
      return hn::IfThenZeroElse(hn::Eq(value, splat(0)), hn::CopySign(splat(1), value));
    if (function == Unary::kFloor) return hn::Floor(hn::Add(value, nudge));
    if (function == Unary::kRound)
      return hn::Add(hn::CopySign(hn::Round(hn::Add(size, nudge)), value), splat(0));
    return function == Unary::kAbs ? size : hn::Div(splat(100), size);
  });
}

template <class VectorAt>
HWY_INLINE Total total_with(size_t count, VectorAt vector_at) {
  // First add without testing each value: usually all are finite, and a finite sum proves it.
  std::array sums{splat(0), splat(0)};
  size_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    sums = {hn::Add(sums[0], vector_at(i)), hn::Add(sums[1], vector_at(i + kLanes))};
  }
  Vector sum = hn::Add(sums[0], sums[1]);
  if (!hn::AllTrue(kDoubles, hn::IsFinite(sum))) {
    sum = splat(0);
    i = 0;
  }
  size_t finite = i;
  for (; i < count; i += kLanes) {
    const Vector values = vector_at(i);
    const Mask counted =
        hn::And(hn::IsFinite(values), hn::FirstN(kDoubles, HWY_MIN(count - i, kLanes)));
    sum = hn::Add(sum, hn::IfThenElseZero(counted, values));
    finite += hn::CountTrue(kDoubles, counted);
  }
  return {hn::GetLane(hn::SumOfLanes(kDoubles, sum)), static_cast<double>(finite)};
}

Total total_kernel(const double* x, size_t count) {
  return total_with(count, [&](size_t i) MIMSY_INLINED { return load(x + i); });
}

// Works out four totals at a time, so that each load of `then` and `weights` serves all four.
void changes_kernel(const double* now, const double* then, const double* weights, size_t count,
                    std::span<Total> totals) {
  const auto change = [&](size_t i, size_t step) MIMSY_INLINED {
    return hn::Mul(hn::Sub(load(now + i + step), load(then + i)), load(weights + i));
  };
  const size_t most = count / kLanes * kLanes;
  for (size_t first = 0; first < totals.size(); first += 4) {
    std::array sums{splat(0), splat(0), splat(0), splat(0)};
    for (size_t i = 0; i < most; i += kLanes) {
      const auto add = [&](size_t k) MIMSY_INLINED {
        return hn::MulAdd(hn::Sub(load(now + i + first + k), load(then + i)), load(weights + i),
                          sums[k]);
      };
      sums = {add(0), add(1), add(2), add(3)};
    }
    for (size_t step = first; step < HWY_MIN(first + 4, totals.size()); ++step) {
      const double sum = hn::GetLane(hn::SumOfLanes(kDoubles, sums[step - first]));
      const size_t done = std::isfinite(sum) ? most : 0;
      if (done != 0) totals[step] += {sum, static_cast<double>(done)};
      if (done == count) continue;
      totals[step] +=
          total_with(count - done, [&](size_t i) MIMSY_INLINED { return change(done + i, step); });
    }
  }
}

void add_scaled_kernel(std::span<const double> values, double factor, double* totals) {
  size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    store(hn::Add(load(totals + i), hn::Mul(splat(factor), load(&values[i]))), totals + i);
  }
  for (; i < values.size(); ++i) totals[i] += factor * values[i];
}

void fill_kernel(std::span<double> values, double each) {
  size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) store(splat(each), &values[i]);
  for (; i < values.size(); ++i) values[i] = each;
}

bool within_kernel(const double* x, size_t count, double bound) {
  const auto outside = [&](size_t i) MIMSY_INLINED {
    const Vector size = hn::Abs(load(x + i));
    return hn::Or(hn::Not(hn::Le(size, splat(bound))),
                  hn::And(hn::Lt(size, splat(1 / bound)), hn::Gt(size, splat(0))));
  };
  const size_t most = count / kLanes * kLanes;
  Mask any = hn::And(outside(most), hn::FirstN(kDoubles, count - most));
  for (size_t i = 0; i < most; i += kLanes) any = hn::Or(any, outside(i));
  return hn::AllFalse(kDoubles, any);
}

enum class Test { kGreater, kUnequal, kFinite };

template <Test test>
HWY_INLINE Mask passes(Vector a, Vector b) {
  if constexpr (test == Test::kGreater) return hn::Gt(hn::Sub(a, b), tolerance(a));
  if constexpr (test == Test::kUnequal) return hn::Gt(hn::Abs(hn::Sub(a, b)), tolerance(a));
  if constexpr (test == Test::kFinite) return hn::IsFinite(a);
}

template <Test test>
Bits mark_all(const Numbers& left, const Numbers& right, size_t count) {
  static_assert(std::endian::native == std::endian::little);
  alignas(64) std::array<Reader::Spare, 2> spare{};
  const Reader a(left, spare[0]);
  const Reader b(right, spare[1]);
  Bits result(words_for(count));
  auto* out = reinterpret_cast<uint8_t*>(result.data());
  for (size_t i = 0; i < count; i += 8) {
    unsigned byte = 0;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < 8; lane += kLanes) {
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(kDoubles, passes<test>(a[i + lane], b[i + lane]), bits.data());
      byte |= bits[0] << lane;
    }
    out[i / 8] = static_cast<uint8_t>(byte);
  }
  return result;
}

Bits inverted(Bits bits) {
  for (uint64_t& word : bits) word = ~word;
  return bits;
}

Bits compare_kernel(Comparison op, const Numbers& a, const Numbers& b, size_t count) {
  switch (op) {
    case Comparison::kLess: return mark_all<Test::kGreater>(b, a, count);
    case Comparison::kAtMost: return inverted(mark_all<Test::kGreater>(a, b, count));
    case Comparison::kEqual: return inverted(mark_all<Test::kUnequal>(a, b, count));
    case Comparison::kUnequal: return mark_all<Test::kUnequal>(a, b, count);
    case Comparison::kAtLeast: return inverted(mark_all<Test::kGreater>(b, a, count));
    case Comparison::kGreater: return mark_all<Test::kGreater>(a, b, count);
  }
  return {};
}

Bits finite_kernel(const Values& values) {
  return mark_all<Test::kFinite>(values, 0.0, values.size());
}

HWY_INLINE Mask mask_at(const uint64_t* marks, size_t i) {
  const std::array<uint8_t, 8> bits{static_cast<uint8_t>(marks[i / 64] >> (i % 64))};
  return hn::LoadMaskBits(kDoubles, bits.data());
}

void compress_kernel(const double* values, const uint64_t* marks, size_t count, double* out) {
  for (size_t i = 0, kept = 0; kept < count; i += kLanes) {
    kept += compress_store(load(values + i), mask_at(marks, i), out + kept);
  }
}

bool blend_kernel(const uint64_t* marks, const Numbers& left, const Numbers& right, size_t count,
                  double* out) {
  alignas(64) std::array<Reader::Spare, 2> spare{};
  const Reader a(left, spare[0]);
  const Reader b(right, spare[1]);
  return fill_with(out, count, [&](size_t i) MIMSY_INLINED {
    return hn::IfThenElse(mask_at(marks, i), a[i], b[i]);
  });
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(calculate_kernel);
HWY_EXPORT(unary_kernel);
HWY_EXPORT(total_kernel);
HWY_EXPORT(changes_kernel);
HWY_EXPORT(add_scaled_kernel);
HWY_EXPORT(fill_kernel);
HWY_EXPORT(within_kernel);
HWY_EXPORT(compare_kernel);
HWY_EXPORT(finite_kernel);
HWY_EXPORT(compress_kernel);
HWY_EXPORT(blend_kernel);

bool calculate_into(double* out, Arithmetic op, const Numbers& a, const Numbers& b, size_t count) {
  return HWY_DYNAMIC_DISPATCH(calculate_kernel)(op, a, b, count, out);
}

Calculated calculate(Arithmetic op, const Numbers& a, const Numbers& b, size_t count) {
  Values values(count);
  const bool finite = calculate_into(values.data(), op, a, b, count);
  return {std::move(values), finite};
}

Calculated calculate(Unary function, const Values& values) {
  Values results(values.size());
  const bool finite =
      HWY_DYNAMIC_DISPATCH(unary_kernel)(function, values.data(), values.size(), results.data());
  return {std::move(results), finite};
}

Total total_of(const Values& values) {
  return HWY_DYNAMIC_DISPATCH(total_kernel)(values.data(), values.size());
}

void add_changes(const double* now, const double* then, const double* weights, size_t count,
                 std::span<Total> totals) {
  HWY_DYNAMIC_DISPATCH(changes_kernel)(now, then, weights, count, totals);
}

void add_scaled(std::span<const double> values, double factor, double* totals) {
  HWY_DYNAMIC_DISPATCH(add_scaled_kernel)(values, factor, totals);
}

void fill_with(std::span<double> values, double each) {
  HWY_DYNAMIC_DISPATCH(fill_kernel)(values, each);
}

bool are_within(const Values& values, double bound) {
  return HWY_DYNAMIC_DISPATCH(within_kernel)(values.data(), values.size(), bound);
}

Bits mark_where(Comparison op, const Numbers& a, const Numbers& b, size_t count) {
  return HWY_DYNAMIC_DISPATCH(compare_kernel)(op, a, b, count);
}

Bits mark_finite(const Values& values) { return HWY_DYNAMIC_DISPATCH(finite_kernel)(values); }

Values compress(const Values& values, std::span<const uint64_t> marks, size_t count) {
  Values result(count);
  HWY_DYNAMIC_DISPATCH(compress_kernel)(values.data(), marks.data(), count, result.data());
  return result;
}

Values gather(const Values& values, std::span<const uint32_t> indexes) {
  Values result(indexes.size());
  for (size_t i = 0; i < indexes.size(); ++i) result[i] = values[indexes[i]];
  return result;
}

Calculated blend(std::span<const uint64_t> marks, const Numbers& a, const Numbers& b,
                 size_t count) {
  Values values(count);
  const bool finite = HWY_DYNAMIC_DISPATCH(blend_kernel)(marks.data(), a, b, count, values.data());
  return {std::move(values), finite};
}

}  // namespace mimsy
#endif
