// The vector kernels for deviations, correlations and betas over windows.
#include "mimsy/series/rolling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/moment_kernels.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/rolling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// The summed products of two series' deviations from their means, in the windows of one vector.
class Centring {
 public:
  // Cancellation must leave at least `min_fraction_` of the sum of squares. Each consecutive
  // addition may be out by 1.1e-16 of the squares, in each of three sums, so the fraction for wide
  // windows keeps the root right to 1e-9. Narrow windows, which are cheap to sum again, get the
  // fraction that keeps equal deviations tied.
  HWY_INLINE explicit Centring(size_t width)
      : width_(width),
        inverse_(1 / static_cast<double>(width)),
        min_fraction_(is_narrow() ? 5e-5 : 2e-7 * (static_cast<double>(width) / kLanes + 5)) {}

  HWY_INLINE bool is_narrow() const { return width_ <= 128; }

  // The quick way, from plain sums. The squares are NaN where too much has cancelled.
  HWY_INLINE Vector products(Vector sum, Vector x_sum, Vector y_sum) const {
    return hn::NegMulAdd(hn::Mul(x_sum, splat(inverse_)), y_sum, sum);
  }
  HWY_INLINE Vector squares(Vector sum, Vector x_sum) const {
    return checked(products(sum, x_sum, x_sum), sum, min_fraction_);
  }

  // The slow way, measured from each window's first value, which leaves little to cancel.
  HWY_INLINE Vector products(const double* xs, const double* ys) const {
    Vector x_sum = splat(0);
    Vector y_sum = x_sum;
    Vector sum = x_sum;
    for (size_t k = 1; k < width_; ++k) {
      const Vector x = hn::Sub(load(xs + k), load(xs));
      const Vector y = hn::Sub(load(ys + k), load(ys));
      x_sum = hn::Add(x_sum, x);
      y_sum = hn::Add(y_sum, y);
      sum = hn::MulAdd(x, y, sum);
    }
    return products(sum, x_sum, y_sum);
  }
  // These are NaN where the window may be flat.
  HWY_INLINE Vector squares(const double* xs) const {
    return checked(products(xs, xs), hn::Mul(load(xs), load(xs)),
                   1e-20 * static_cast<double>(width_));
  }

 private:
  HWY_INLINE static Vector checked(Vector centred, Vector squares, double fraction) {
    const Mask is_sound =
        hn::And(hn::Gt(centred, hn::MulAdd(squares, splat(fraction), splat(1e-140))),
                hn::Lt(centred, splat(1e140)));
    return hn::IfThenElse(is_sound, centred, splat(NAN));
  }

  size_t width_;
  double inverse_;
  double min_fraction_;
};

// Works out every window the quick way, and then the slow way those narrow ones that it has lost.
template <size_t sums, class TermsAt, class Quick, class Slow>
HWY_INLINE bool measure_all(const Centring& centring, size_t width, Values& out, TermsAt terms_at,
                            Quick quick, Slow slow) {
  double* const results = out.data();
  const size_t count = out.size();
  FiniteCheck finite;
  roll_terms<Fold::kSum, sums>(width, count, terms_at,
                               [&](const Terms<sums>& totals, size_t i) MIMSY_INLINED {
                                 const Vector result = quick(totals);
                                 finite.add(result, count - i);
                                 store(result, results + i);
                               });
  if (finite.passed() || !centring.is_narrow()) return finite.passed();
  return fill_with(results, count, [&](size_t i) MIMSY_INLINED {
    const Vector result = load(results + i);
    const Mask is_sound = hn::IsFinite(result);
    return hn::AllTrue(kDoubles, is_sound) ? result : hn::IfThenElse(is_sound, result, slow(i));
  });
}

bool deviation_kernel(const double* x, size_t width, double divisor, Values& out) {
  const Centring centring(width);
  const auto terms_at = [=](ptrdiff_t i) MIMSY_INLINED {
    const Vector value = load(x + i);
    return Terms<2>{value, hn::Mul(value, value)};
  };
  const bool finite = measure_all<2>(
      centring, width, out, terms_at,
      [&](const Terms<2>& sums) MIMSY_INLINED { return centring.squares(sums[1], sums[0]); },
      [&](size_t i) MIMSY_INLINED { return centring.squares(x + i); });
  // At the end of that long chain of operations, each root would hold up the next window.
  const Vector scale = splat(1 / divisor);
  for (double *next = out.data(), *end = next + out.size(); next < end; next += kLanes)
    store(hn::Sqrt(hn::Mul(load(next), scale)), next);
  return finite;
}

template <Moment moment>
HWY_INLINE Vector relation(Vector xx, Vector yy, Vector xy, size_t width) {
  // What is left of products that cancel is 0, as a difference of ties is.
  xy =
      hn::IfThenZeroElse(hn::Le(hn::Mul(xy, xy), hn::Mul(hn::Mul(xx, yy), splat(kTie * kTie))), xy);
  if constexpr (moment == Moment::kCovariance)
    return hn::MulAdd(hn::Add(xx, yy), splat(0), Divider(static_cast<double>(width - 1))(xy));
  // Where x has been lost, so has a beta.
  if constexpr (moment == Moment::kBeta) return hn::MulAdd(xx, splat(0), hn::Div(xy, yy));
  const Vector r = hn::Div(xy, hn::Sqrt(hn::Mul(xx, yy)));
  return hn::IfThenElse(hn::Gt(hn::Abs(r), splat(1)), hn::CopySign(splat(1), r), r);
}

template <Moment moment>
bool relate_all(const double* x, const double* y, size_t width, Values& out) {
  enum { kX, kY, kXX, kYY, kXY };
  const Centring centring(width);
  const auto terms_at = [=](ptrdiff_t i) MIMSY_INLINED {
    const Vector a = load(x + i);
    const Vector b = load(y + i);
    return Terms<5>{a, b, hn::Mul(a, a), hn::Mul(b, b), hn::Mul(a, b)};
  };
  const auto quick = [&](const Terms<5>& sums) MIMSY_INLINED {
    return relation<moment>(centring.squares(sums[kXX], sums[kX]),
                            centring.squares(sums[kYY], sums[kY]),
                            centring.products(sums[kXY], sums[kX], sums[kY]), width);
  };
  return measure_all<5>(centring, width, out, terms_at, quick, [&](size_t i) MIMSY_INLINED {
    return relation<moment>(centring.squares(x + i), centring.squares(y + i),
                            centring.products(x + i, y + i), width);
  });
}

bool moment_kernel(Moment moment, const Values& x, const Values* y, size_t width, Values& out) {
  if (moment == Moment::kBeta) return relate_all<Moment::kBeta>(x.data(), y->data(), width, out);
  if (moment == Moment::kCovariance)
    return relate_all<Moment::kCovariance>(x.data(), y->data(), width, out);
  if (moment == Moment::kCorrelation)
    return relate_all<Moment::kCorrelation>(x.data(), y->data(), width, out);
  return deviation_kernel(x.data(), width,
                          static_cast<double>(moment == Moment::kSample ? width - 1 : width), out);
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(moment_kernel);

Calculated roll_moment(Moment moment, const Values& x, const Values* y, size_t width) {
  Values out(x.size() - width + 1);
  const bool finite = HWY_DYNAMIC_DISPATCH(moment_kernel)(moment, x, y, width, out);
  return {std::move(out), finite};
}

}  // namespace mimsy
#endif
