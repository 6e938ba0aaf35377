// The fold that computes standard deviations.
#pragma once

#include <cmath>
#include <optional>

#include "mimsy/series/operands.h"
#include "mimsy/series/sliding.h"

namespace mimsy {

// Merges means and squared deviations (Chan, Golub and LeVeque), which loses nothing to a large
// mean.
struct SpreadFold {
  struct Total {
    double count;
    long double mean;
    long double squares;
    double least;
    double most;

    bool is_flat() const { return !exceeds(most, least); }

    // The sample standard deviation: 0 if all the values tie, and nothing for fewer than two.
    std::optional<double> deviation() const {
      if (count < 2) return {};
      if (is_flat()) return 0;
      return static_cast<double>(std::sqrt(squares / (count - 1)));
    }
  };

  static constexpr Total kNothing{0, 0, 0, MinFold::kNothing, MaxFold::kNothing};
  static Total of(double value) { return {1, value, 0, value, value}; }

  // `values` must not be empty.
  static Total of(std::span<const double> values) {
    const auto [least, most] = std::ranges::minmax(values);
    return around(values.front(), values, least, most);
  }
  // The total of `values`, measured from a `centre` that lies among them so that little cancels.
  static Total around(long double centre, std::span<const double> values, double least,
                      double most) {
    long double sum = 0;
    long double squares = 0;
    for (const double value : values) {
      sum += value - centre;
      squares += (value - centre) * (value - centre);
    }
    const auto count = static_cast<double>(values.size());
    return {count, centre + sum / count, squares - sum * sum / count, least, most};
  }
  static Total combine(const Total& a, const Total& b) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double count = a.count + b.count;
    const long double gap = b.mean - a.mean;
    const long double step = gap * b.count / count;
    return {count, a.mean + step, a.squares + b.squares + gap * step * a.count,
            MinFold::combine(a.least, b.least), MaxFold::combine(a.most, b.most)};
  }
};

}  // namespace mimsy
