// Folding many series into one. Each fold is written for any number of lanes, so that long
// stretches of days and single days get the same arithmetic.
#include "mimsy/sinks/day_folds.h"

#include <array>
#include <cfloat>

#include "mimsy/series/folds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/sinks/day_folds.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Each fold has the columns of an empty total, the total of one value, a way to combine a total
// with one that is not empty, and the result of a total.

template <bool greatest>
struct Extreme {
  static constexpr std::array kNothing{greatest ? MaxFold::kNothing : MinFold::kNothing};

  template <class D, class V>
  static HWY_INLINE std::array<V, 1> of(D /*d*/, V value) {
    return {value};
  }
  template <class D, class Totals>
  static HWY_INLINE Totals combine(D /*d*/, const Totals& a, const Totals& b) {
    return {greatest ? hn::Max(b[0], a[0]) : hn::Min(b[0], a[0])};
  }
  static double result(const std::array<double, 1>& total) { return total[0]; }
};

// A compensated sum, which stays accurate for any number of stocks.
template <bool average>
struct Sum {
  enum { kCount, kSum, kLost };
  static constexpr std::array<double, 3> kNothing{};

  template <class D, class V>
  static HWY_INLINE std::array<V, 3> of(D d, V value) {
    return {hn::Set(d, 1), value, hn::Zero(d)};
  }
  template <class D, class Totals>
  static HWY_INLINE Totals combine(D /*d*/, const Totals& a, const Totals& b) {
    const auto sum = a[kSum] + b[kSum];
    const auto part = sum - a[kSum];
    const auto lost = (a[kSum] - (sum - part)) + (b[kSum] - part);
    return {a[kCount] + b[kCount], sum, a[kLost] + b[kLost] + lost};
  }
  static double result(const std::array<double, 3>& total) {
    return (total[kSum] + total[kLost]) / (average ? total[kCount] : 1);
  }
};

// Merges means and squared deviations, as SpreadFold does, but in doubles. The mean is measured
// from the least value, so nothing is lost to a large one. Distances are halved, and squared in
// units of a power of two near the range, so nothing overflows or vanishes.
struct Deviation {
  enum { kCount, kLeast, kMost, kMean, kUnit, kSquares };
  static constexpr std::array<double, 6> kNothing{0, DBL_MAX, -DBL_MAX};

  template <class D, class V>
  static HWY_INLINE std::array<V, 6> of(D d, V value) {
    return {hn::Set(d, 1), value, value, hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  }
  template <class D, class Totals>
  static HWY_INLINE Totals combine(D d, const Totals& a, const Totals& b) {
    const auto half = hn::Set(d, 0.5);
    const auto least = hn::Min(a[kLeast], b[kLeast]);
    const auto most = hn::Max(a[kMost], b[kMost]);
    const auto base = least * half;
    // Infinity has just the bits of an exponent.
    const auto unit =
        hn::And(hn::Max(most * half - base, hn::Set(d, DBL_MIN)), hn::Set(d, HUGE_VAL));
    const auto scale = hn::Set(d, 1) / unit;

    const auto count = a[kCount] + b[kCount];
    const auto share = b[kCount] / count;
    const auto mean =
        hn::IfThenZeroElse(hn::Eq(a[kCount], hn::Zero(d)), a[kMean] + (a[kLeast] * half - base));
    const auto gap = b[kMean] + (b[kLeast] * half - base) - mean;
    const auto units = gap * scale;
    const auto a_scale = a[kUnit] * scale;
    const auto b_scale = b[kUnit] * scale;
    const auto squares = a[kSquares] * a_scale * a_scale + b[kSquares] * b_scale * b_scale +
                         units * (units * a[kCount]) * share;
    return {count, least, most, mean + gap * share, unit, squares};
  }
  static double result(const std::array<double, 6>& total) {
    if (total[kCount] < 2) return NAN;
    if (!exceeds(total[kMost], total[kLeast])) return 0;
    return total[kUnit] * (2 * std::sqrt(total[kSquares] / (total[kCount] - 1)));
  }
};

// It is not forced inline, since code that is compiled for no particular CPU calls it too.
template <class Use>
auto with_fold(DayFold fold, Use use) {
  switch (fold) {
    case DayFold::kAverage: return use(Sum<true>());
    case DayFold::kSum: return use(Sum<false>());
    case DayFold::kMin: return use(Extreme<false>());
    case DayFold::kMax: return use(Extreme<true>());
    case DayFold::kDeviation: break;
  }
  return use(Deviation());
}

template <class Fold, bool are_totals, size_t... column>
struct Folder {
  // The totals of the numbers at `from`.
  template <class D>
  HWY_INLINE std::array<hn::Vec<D>, sizeof...(column)> load_totals(D d, size_t from) const {
    if constexpr (are_totals) {
      return {hn::LoadU(d, sources[column] + from)...};
    } else {
      return Fold::of(d, hn::LoadU(d, sources[0] + from));
    }
  }

  // Folds those into the totals at `to`.
  template <class D>
  HWY_INLINE void step(D d, size_t from, size_t to) const {
    using Totals = std::array<hn::Vec<D>, sizeof...(column)>;
    const Totals more = load_totals(d, from);
    const Totals totals =
        Fold::combine(d, Totals{hn::LoadU(d, cells + column * stride + to)...}, more);
    (hn::StoreU(totals[column], d, cells + column * stride + to), ...);
  }

  HWY_INLINE void run(std::span<const uint64_t> marks) const {
    constexpr size_t kMostStretches = 6;
    constexpr hn::CappedTag<double, 1> kOne;
    size_t from = 0;
    for (size_t i = 0; i < marks.size(); ++i) {
      uint64_t word = marks[i];
      if (hwy::PopCount(word & ~(word << 1)) > kMostStretches) {
        for (; word != 0; word &= word - 1) step(kOne, from++, i * 64 + std::countr_zero(word));
      }
      while (word != 0) {
        const uint64_t carried = word + (word & -word);
        const size_t end = i * 64 + std::countr_zero(carried);
        size_t to = i * 64 + std::countr_zero(word);
        for (; to + kLanes <= end; to += kLanes, from += kLanes) step(kDoubles, from, to);
        while (to < end) step(kOne, from++, to++);
        word &= carried;
      }
    }
  }

  std::array<const double*, sizeof...(column)> sources;
  double* cells;
  size_t stride;
};

template <class Fold, bool are_totals, size_t... column>
void fold_marked(std::span<const Values> sources, std::span<const uint64_t> marks,
                 std::span<double> cells, std::index_sequence<column...> /*columns*/) {
  const Folder<Fold, are_totals, column...> folder{
      {sources[are_totals ? column : 0].data()...}, cells.data(), cells.size() / sizeof...(column)};
  folder.run(marks);
}

void fold_kernel(DayFold fold, std::span<const Values> sources, bool are_totals,
                 std::span<const uint64_t> marks, std::span<double> cells) {
  with_fold(fold, [&]<class Fold>(Fold) {
    const std::make_index_sequence<Fold::kNothing.size()> columns;
    are_totals ? fold_marked<Fold, true>(sources, marks, cells, columns)
               : fold_marked<Fold, false>(sources, marks, cells, columns);
  });
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(fold_kernel);

namespace {

std::span<const double> nothing_of(DayFold fold) {
  return HWY_STATIC_DISPATCH(with_fold)(
      fold, []<class Fold>(Fold) { return std::span<const double>(Fold::kNothing); });
}

}  // namespace

size_t DayTotals::width() const { return nothing_of(fold_).size(); }

Values DayTotals::column(size_t i) const {
  Values values(days_.size());
  std::copy_n(cells_.data() + i * days_.size(), days_.size(), values.data());
  return values;
}

void DayTotals::add(const Series& series) { fold_in(series.days, {&series.values, 1}, false); }

void DayTotals::merge(const Days& days, std::span<const Values> columns) {
  fold_in(days, columns, true);
}

void DayTotals::fold_in(const Days& days, std::span<const Values> columns, bool are_totals) {
  if (days.empty()) return;
  cover(days);
  HWY_DYNAMIC_DISPATCH(fold_kernel)(fold_, columns, are_totals, days_.mark(days), cells_);
}

void DayTotals::cover(const Days& days) {
  Days all = days_ | days;
  if (all.size() == days_.size()) return;
  const Indexes places = all.indexes_of(days_);
  std::vector<double> cells;
  cells.reserve(width() * all.size());
  const double* old = cells_.data();
  for (const double nothing : nothing_of(fold_)) {
    const auto column = cells.insert(cells.end(), all.size(), nothing);
    for (const uint32_t place : places) column[place] = *old++;
  }
  days_ = std::move(all);
  cells_ = std::move(cells);
}

Series DayTotals::result() const {
  Values values(days_.size());
  HWY_STATIC_DISPATCH(with_fold)
  (fold_, [&]<class Fold>(Fold) {
    auto total = Fold::kNothing;
    for (size_t day = 0; day < values.size(); ++day) {
      for (size_t i = 0; i < total.size(); ++i) total[i] = cells_[i * values.size() + day];
      values[day] = Fold::result(total);
    }
  });
  return keep_finite(days_, values);
}

}  // namespace mimsy
#endif
