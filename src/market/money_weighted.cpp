// The internal rate of return of the money in a portfolio, up to each day.
#include "mimsy/interrupt.h"
#include "mimsy/market/books.h"

namespace mimsy {
namespace {

// As in a spreadsheet's XIRR.
constexpr double kDaysInRateYear = 365;

// Finds the daily rate, as a logarithm, at which the money that was put in grows to a value.
class RateSolver {
 public:
  void add(Day day, double amount) { flows_.push_back({day, amount}); }

  // NaN if there is no such rate. Newton's method starts from the last one that was found.
  double solve(Day day, double value) {
    constexpr int kMostSteps = 60;
    if (flows_.empty() || flows_.front().day == day) return NAN;
    const double longest_step = 1.0 / (day - flows_.front().day);
    double rate = rate_;
    for (int i = 0; i < kMostSteps; ++i) {
      const auto [grown, slope] = grow(day, rate);
      const double step = (grown - value) / slope;
      if (!std::isfinite(step)) break;
      rate -= std::clamp(step, -longest_step, longest_step);
      // The error that is left is about the square of the step.
      if (std::abs(step) < 1e-6 * longest_step) return rate_ = rate;
    }
    return NAN;
  }

 private:
  // What the flows have grown to by the day, and how fast that changes with the rate.
  std::pair<double, double> grow(Day until, double rate) const {
    std::array<double, 8> factors{};  // for the usual gaps, of so many days
    for (size_t gap = 0; gap < factors.size(); ++gap)
      factors[gap] = std::exp(rate * static_cast<double>(gap));
    double grown = 0;
    double slope = 0;
    for (size_t i = 0; i < flows_.size(); ++i) {
      const int gap = (i + 1 < flows_.size() ? flows_[i + 1].day : until) - flows_[i].day;
      const double factor =
          std::cmp_less(gap, factors.size()) ? factors[gap] : std::exp(rate * gap);
      grown += flows_[i].value;
      slope = (slope + grown * gap) * factor;
      grown *= factor;
    }
    return {grown, slope};
  }

  std::vector<Point> flows_;
  double rate_ = 0;
};

}  // namespace

Series money_weighted_return(const Series& value, const Series& invested) {
  const Values values = value.on(invested.days);
  Values rates(invested.size());
  RateSolver solver;
  size_t next = 0;
  double before = 0;
  invested.for_each([&](Day day, double total) {
    check_interrupt();
    if (exceeds(total, before) || exceeds(before, total)) {
      solver.add(day, total - before);
      before = total;
    }
    rates[next] = std::expm1(kDaysInRateYear * solver.solve(day, values[next]));
    ++next;
  });
  return keep_finite(invested.days, rates);
}

}  // namespace mimsy
