// The statistics over windows that are no plain fold: medians, deviations and correlations.
#include "mimsy/series/indicators.h"

#include <algorithm>

#include "mimsy/error.h"
#include "mimsy/series/rolling.h"
#include "mimsy/series/series.h"
#include "mimsy/series/sorting.h"

namespace mimsy {
namespace {

// Sums of values measured from a pivot that is one of them, which leaves little to cancel.
template <class Number>
struct Sums {
  static Sums of(double value, double pivot) {
    const Number distance = Number{value} - pivot;
    return {distance, distance * distance, value, value};
  }
  Sums operator+(const Sums& other) const {
    return {sum + other.sum, squares + other.squares, std::min(least, other.least),
            std::max(most, other.most)};
  }
  // The summed squared deviations.
  Number centred(Number count) const {
    return exceeds(most, least) ? squares - sum * sum / count : 0;
  }

  Number sum = 0;
  Number squares = 0;
  double least = MinFold::kNothing;
  double most = MaxFold::kNothing;
};

template <class Number>
struct DeviationFold {
  using Total = Sums<Number>;
  static constexpr Total kNothing{};
  static Total combine(const Total& a, const Total& b) { return a + b; }

  Total lift(size_t i, size_t pivot) const { return Total::of(x[i], x[pivot]); }
  Number finish(const Total& total, Number count) const {
    return std::sqrt(total.centred(count) / (moment == Moment::kSample ? count - 1 : count));
  }

  Moment moment;
  const double* x;
};

template <class Number>
struct PairFold {
  struct Total {
    Sums<Number> x;
    Sums<Number> y;
    Number products;
  };
  static constexpr Total kNothing{{}, {}, 0};
  static Total combine(const Total& a, const Total& b) {
    return {a.x + b.x, a.y + b.y, a.products + b.products};
  }

  Total lift(size_t i, size_t pivot) const {
    const auto a = Sums<Number>::of(x[i], x[pivot]);
    const auto b = Sums<Number>::of(y[i], y[pivot]);
    return {a, b, a.sum * b.sum};
  }
  Number finish(const Total& total, Number count) const {
    const Number xx = total.x.centred(count);
    const Number yy = total.y.centred(count);
    Number xy = total.products - total.x.sum * total.y.sum / count;
    if (xx == 0 || std::abs(xy) <= kTie * std::sqrt(xx * yy)) xy = 0;
    if (moment == Moment::kCovariance) return (yy == 0 ? 0 : xy) / (count - 1);
    if (yy == 0 || (xx == 0 && moment == Moment::kCorrelation)) return NAN;
    return moment == Moment::kBeta ? xy / yy : std::clamp<Number>(xy / std::sqrt(xx * yy), -1, 1);
  }

  Moment moment;
  const double* x;
  const double* y;
};

template <class Number, class Use>
auto with_fold(Moment moment, const Values& x, const Values* y, Use use) {
  return y == nullptr ? use(DeviationFold<Number>{moment, x.data()})
                      : use(PairFold<Number>{moment, x.data(), y->data()});
}

// Runs the vector kernel, and redoes in long double the windows that it lost to cancellation. Gives
// nothing if there are so many that fold_windows() would be cheaper.
std::optional<Series> roll_and_repair(Moment moment, const Series& x, const Values* y,
                                      size_t width) {
  constexpr size_t kFoldCost = 2;
  Calculated rolled = roll_moment(moment, x.values, y, width);
  Values& values = rolled.values;
  const Days days = x.days.slice(width - 1, x.size());
  if (rolled.finite) return Series{days, values};
  const Days unsound = days - days.pick(mark_finite(values));
  if (unsound.size() * width > kFoldCost * x.size()) return {};
  for (const uint32_t i : days.indexes_of(unsound)) {
    values[i] = with_fold<long double>(moment, x.values, y, [&]<class Fold>(Fold fold) {
      typename Fold::Total total = Fold::kNothing;
      for (size_t k = i; k < i + width; ++k) total = Fold::combine(total, fold.lift(k, i));
      return static_cast<double>(fold.finish(total, width));
    });
  }
  return keep_finite(days, values);
}

Series measure(Moment moment, const Series& x, const Values* y, Window window) {
  if (const auto width = window.width_in(x.size())) {
    if (std::optional<Series> result = roll_and_repair(moment, x, y, *width)) return *result;
  }
  const auto fold_all = [&]<class Number>(Number) {
    return with_fold<Number>(moment, x.values, y, [&]<class Fold>(Fold fold) {
      return fold_windows<Fold>(
          x.days, window, [&](size_t i, size_t pivot) { return fold.lift(i, pivot); },
          [&](const typename Fold::Total& total, size_t size) {
            return fold.finish(total, static_cast<int>(size));
          });
    });
  };
  return with_enough_precision(window, {&x.values, y}, fold_all);
}

}  // namespace

Series sample_deviation(const Series& series, Window window) {
  return measure(Moment::kSample, series, nullptr, window);
}

Series population_deviation(const Series& series, Window window) {
  return measure(Moment::kPopulation, series, nullptr, window);
}

Series z_score(const Series& series, Window window) {
  const Series last = last_in(series, window);
  const Series average = mimsy::window(Fold::kAverage, series, window);
  const Series distance = calculate(Arithmetic::kSubtract, &last, &average);
  const Series unit = sample_deviation(series, window);
  return calculate(Arithmetic::kDivide, &distance, &unit);
}

Series correlation(const Series& x, const Series& y, Window window) {
  return measure(Moment::kCorrelation, x, &y.values, window);
}

Series covariance(const Series& x, const Series& y, Window window) {
  return measure(Moment::kCovariance, x, &y.values, window);
}

Series beta(const Series& x, const Series& y, Window window) {
  return measure(Moment::kBeta, x, &y.values, window);
}

namespace {

// A set of ranks: a bit for each rank, and a bit for each word of those, to skip empty words.
class RankSet {
 public:
  explicit RankSet(size_t size) : ranks_(words_for(size) + 1), words_(words_for(size / 64 + 2)) {}

  void flip(size_t rank) {
    const size_t word = rank / 64;
    const bool was_empty = ranks_[word] == 0;
    ranks_[word] ^= uint64_t{1} << (rank % 64);
    words_[word / 64] ^= uint64_t{was_empty || ranks_[word] == 0} << (word % 64);
  }

  // The least member that is at least `rank`. There must be one.
  size_t first_from(size_t rank) const {
    if (const uint64_t rest = ranks_[rank / 64] >> (rank % 64)) {
      return rank + std::countr_zero(rest);
    }
    size_t word = rank / 64 + 1;
    while ((words_[word / 64] >> (word % 64)) == 0) word = (word | 63) + 1;
    word += std::countr_zero(words_[word / 64] >> (word % 64));
    return word * 64 + std::countr_zero(ranks_[word]);
  }

  size_t last_up_to(size_t rank) const {
    if (const uint64_t rest = ranks_[rank / 64] << (63 - rank % 64)) {
      return rank - std::countl_zero(rest);
    }
    size_t word = rank / 64 - 1;
    while ((words_[word / 64] << (63 - word % 64)) == 0) word = word / 64 * 64 - 1;
    word -= std::countl_zero(words_[word / 64] << (63 - word % 64));
    return word * 64 + 63 - std::countl_zero(ranks_[word]);
  }

 private:
  Bits ranks_;
  Bits words_;
};

}  // namespace

Series median(const Series& series, Window window) { return quantile(series, 0.5, window); }

Series quantile(const Series& series, double level, Window window) {
  if (!(level >= 0 && level <= 1))
    throw Error(sqlstate::kBadArgument, "a quantile must be from 0% to 100%");
  if (const size_t size = series.size(); window.width_in(size) == size) {
    Values copy(size);
    std::ranges::copy(series.values.span(), copy.data());
    return {series.days.slice(size - 1, size), Values(1, quantile_of({copy.data(), size}, level))};
  }
  const Indexes order = order_of(series.values.span());
  Indexes ranks(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;

  RankSet held(order.size());
  ptrdiff_t size = 0;
  size_t middle = 0;
  ptrdiff_t below = 0;  // how many ranks in the window are under `middle`
  const auto change = [&](size_t index, ptrdiff_t by) {
    held.flip(ranks[index]);
    size += by;
    below += ranks[index] < middle ? by : 0;
  };
  size_t first = 0;
  size_t next = 0;
  return WindowWalk(series.days, window).map([&](size_t begin, size_t end) {
    while (next < end) change(next++, 1);
    while (first < begin) change(first++, -1);
    const auto [index, fraction] = place_of_quantile(size, level);
    const auto wanted = static_cast<ptrdiff_t>(index);
    for (; below > wanted; --below) middle = held.last_up_to(middle - 1);
    middle = held.first_from(middle);
    for (; below < wanted; ++below) middle = held.first_from(middle + 1);
    const size_t upper = fraction == 0 ? middle : held.first_from(middle + 1);
    return part_way(series.values[order[middle]], series.values[order[upper]], fraction);
  });
}

}  // namespace mimsy
