// The vector kernel for windows of a fixed number of values. Highway includes this once per CPU
// target.
//
// Let T(m, s)[i] fold the m terms x[i], x[i + s], x[i + 2s], ... We want T(width, 1).
//
// With s the number of lanes, T(m, s) folds whole vectors, with no traffic between lanes. Cut into
// blocks of m vectors, each such window is a suffix of one block and a prefix of the next.
// The stride then halves until it is 1:
//
//   T(m, s)[i] = T(m / 2, 2s)[i]  +  T(m / 2, 2s)[i + s]  +  (x[i + (m - 1) s] if m is odd)
//
// A result touches only the values in its window, and the cost is the same for every width.
#if defined(MIMSY_SERIES_ROLLING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef MIMSY_SERIES_ROLLING_INL_H_
#undef MIMSY_SERIES_ROLLING_INL_H_
#else
#define MIMSY_SERIES_ROLLING_INL_H_
#endif

#include <array>
#include <cmath>

#include "mimsy/series/lanes-inl.h"
#include "mimsy/series/rolling.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// A fold, in the form that a Scan takes.
template <Fold fold>
struct Folding {
  static constexpr double kNothing = fold == Fold::kProduct ? 1
                                     : fold == Fold::kMin   ? HUGE_VAL
                                     : fold == Fold::kMax   ? -HUGE_VAL
                                                            : 0;

  HWY_INLINE Folding twice() const { return {}; }
  HWY_INLINE Vector operator()(Vector a, Vector b) const {
    if constexpr (fold == Fold::kMin) return hn::Min(a, b);
    if constexpr (fold == Fold::kMax) return hn::Max(a, b);
    if constexpr (fold == Fold::kProduct) return hn::Mul(a, b);
    return hn::Add(a, b);
  }
};

// The terms of several folds, which go through the kernel side by side and stay in registers.
template <size_t count>
using Terms = std::array<Vector, count>;

// The terms each(0), each(1) and so on.
template <size_t count, class Each>
HWY_INLINE Terms<count> terms_from(Each each) {
  return [&]<size_t... k>(std::index_sequence<k...>) MIMSY_INLINED {
    return Terms<count>{each(k)...};
  }
  (std::make_index_sequence<count>());
}

template <Fold fold, size_t count>
HWY_INLINE Terms<count> no_terms() {
  return terms_from<count>([](size_t) MIMSY_INLINED { return splat(Folding<fold>::kNothing); });
}

template <Fold fold, size_t count>
HWY_INLINE Terms<count> combine(const Terms<count>& a, const Terms<count>& b) {
  return terms_from<count>([&](size_t k) MIMSY_INLINED { return Folding<fold>()(a[k], b[k]); });
}

// Turns T(m / 2, 2 * stride) into T(width, 1), a vector at a time. Each halving needs the vector
// after the one it finishes, so the output lags the input by kLag values.
template <Fold fold, size_t count, size_t stride>
class Halving {
 public:
  static constexpr ptrdiff_t kLag = kLanes + Halving<fold, count, stride / 2>::kLag;

  HWY_INLINE explicit Halving(size_t width)
      : previous_(no_terms<fold, count>()),
        next_(width),
        odd_((width & stride) != 0),
        last_(static_cast<ptrdiff_t>((width / stride - 1) * stride)) {}

  // `coarse` has the windows that start at value i.
  template <class TermsAt>
  HWY_INLINE Terms<count> operator()(const Terms<count>& coarse, ptrdiff_t i, TermsAt terms_at) {
    i -= kLanes;
    Terms<count> fine = combine<fold>(previous_, terms_from<count>([&](size_t k) MIMSY_INLINED {
                                        return slide<stride>(previous_[k], coarse[k]);
                                      }));
    if (odd_) fine = combine<fold>(fine, terms_at(i + last_));
    previous_ = coarse;
    return next_(fine, i, terms_at);
  }

 private:
  Terms<count> previous_;
  Halving<fold, count, stride / 2> next_;
  bool odd_;
  ptrdiff_t last_;
};

template <Fold fold, size_t count>
class Halving<fold, count, 0> {
 public:
  static constexpr ptrdiff_t kLag = 0;
  HWY_INLINE explicit Halving(size_t /*width*/) {}
  template <class TermsAt>
  HWY_INLINE Terms<count> operator()(const Terms<count>& windows, ptrdiff_t /*i*/,
                                     TermsAt /*terms_at*/) {
    return windows;
  }
};

// Calls take(totals, i) for each vector of the first `windows` windows, with the totals of
// terms_at() over those that start at value i. It asks for terms up to Values::kPadding beyond
// either end.
template <Fold fold, size_t count, class TermsAt, class Take>
HWY_INLINE void roll_terms(size_t width, size_t windows, TermsAt terms_at, Take take) {
  using Halvings = Halving<fold, count, kLanes / 2>;
  constexpr ptrdiff_t kLag = Halvings::kLag;
  constexpr ptrdiff_t kStep = kLanes;
  static_assert(kLag + kLanes <= Values::kPadding);

  Halvings halve(width);
  const ptrdiff_t end = static_cast<ptrdiff_t>(windows) + kLag;
  const auto finish = [&](const Terms<count>& coarse, ptrdiff_t i) MIMSY_INLINED {
    const Terms<count> totals = halve(coarse, i, terms_at);
    if (HWY_LIKELY(i >= kLag)) take(totals, i - kLag);
  };
  const auto block = static_cast<ptrdiff_t>(width / kLanes * kLanes);
  // A few vectors are quicker to fold afresh for each window.
  if (block <= 3 * kStep) {
    for (ptrdiff_t i = 0; i < end; i += kStep) {
      Terms<count> coarse = block == 0 ? no_terms<fold, count>() : terms_at(i);
      if (block > kStep) coarse = combine<fold>(coarse, terms_at(i + kStep));
      if (block > 2 * kStep) coarse = combine<fold>(coarse, terms_at(i + 2 * kStep));
      finish(coarse, i);
    }
    return;
  }

  Values scratch(2 * count * block);
  double* suffixes = scratch.data();
  double* next_suffixes = suffixes + count * block;
  const auto keep = [](const Terms<count>& terms, double* to) MIMSY_INLINED {
#pragma GCC unroll 8
    for (size_t k = 0; k < count; ++k) store(terms[k], to + k * kLanes);
  };

  Terms<count> suffix = no_terms<fold, count>();
  for (ptrdiff_t k = block - kStep; k >= 0; k -= kStep) {
    suffix = combine<fold>(suffix, terms_at(k));
    keep(suffix, suffixes + count * k);
  }
  // The next block's suffixes are made alongside, so that two chains of additions run at once.
  for (ptrdiff_t begin = 0; begin < end; begin += block) {
    const ptrdiff_t next = begin + block < end ? begin + block : 0;
    const ptrdiff_t length = HWY_MIN(block, end - begin);
    Terms<count> prefix = no_terms<fold, count>();
    suffix = prefix;
    for (ptrdiff_t k = 0; k < length; k += kStep) {
      const auto kept = [&](size_t j)
                            MIMSY_INLINED { return load(suffixes + count * k + j * kLanes); };
      const Terms<count> coarse = combine<fold>(terms_from<count>(kept), prefix);
      prefix = combine<fold>(prefix, terms_at(begin + block + k));
      suffix = combine<fold>(suffix, terms_at(next + block - kStep - k));
      keep(suffix, next_suffixes + count * (block - kStep - k));
      finish(coarse, begin + k);
    }
    std::swap(suffixes, next_suffixes);
  }
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
