// The kernels for research, on every instruction set, against sums worked out one at a time.
#include <algorithm>
#include <numeric>

#include "mimsy/series/calendar.h"
#include "mimsy/series/indicators.h"
#include "mimsy/series/sorting.h"
#include "support.h"

namespace mimsy {
namespace {

using testing::ElementsAre;

// A walk with quiet stretches, flat ones and a spike.
std::vector<double> prices(std::mt19937_64& random, size_t size) {
  std::vector<double> x(size);
  double price = 500;
  for (size_t i = 0; i < size; ++i) {
    const double tick = std::array{1.0, 0.01, 1e-5, 0.0}[i / 70 % 4];
    x[i] = price += tick * (static_cast<double>(random() % 21) - 10);
  }
  x[size / 2] = 1e17;
  return x;
}

long double centred(std::span<const double> x, std::span<const double> y) {
  const auto mean = [](std::span<const double> v) {
    return std::accumulate(v.begin(), v.end(), 0.0L) / v.size();
  };
  const long double x_mean = mean(x);
  const long double y_mean = mean(y);
  long double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return std::ranges::min(x) == std::ranges::max(x) ? 0 : sum;
}

ON_EVERY_TARGET(Indicators);

TEST_P(Indicators, WindowsAreAccurateAtEveryWidth) {
  const std::vector<double> x = prices(random_, 900);
  const std::vector<double> y = prices(random_, 900);
  for (const int width : {2, 3, 7, 8, 20, 65, 128, 129, 400}) {
    const Days days = daily(x).days.slice(width - 1, x.size());
    const Values deviations = population_deviation(daily(x), {width}).spread_over(days);
    const Values correlations = correlation(daily(x), daily(y), {width}).spread_over(days);
    const Values weighted = weighted_average(daily(x), {width}).spread_over(days);
    const Values medians = median(daily(x), {width}).spread_over(days);
    for (size_t i = 0; i < days.size(); ++i) {
      const auto a = std::span(x).subspan(i, width);
      const auto b = std::span(y).subspan(i, width);
      const auto deviation = static_cast<double>(std::sqrt(centred(a, a) / width));
      ASSERT_NEAR(deviations[i], deviation, 1e-9 * deviation) << width << " " << i;
      if (const long double scale = std::sqrt(centred(a, a) * centred(b, b)); scale == 0) {
        ASSERT_TRUE(std::isnan(correlations[i]));
      } else {
        ASSERT_NEAR(correlations[i], static_cast<double>(centred(a, b) / scale), 1e-9);
      }
      long double sum = 0;
      for (int k = 0; k < width; ++k) sum += (k + 1.0L) * a[k];
      ASSERT_NEAR(weighted[i], static_cast<double>(2 * sum / width / (width + 1)),
                  1e-13 * weighted[i]);
      std::vector<double> sorted(a.begin(), a.end());
      std::sort(sorted.begin(), sorted.end());
      ASSERT_EQ(medians[i], median_of_sorted(sorted));
    }
  }
}

TEST_P(Indicators, ProductsSurviveZerosSignsAndHugeParts) {
  std::vector<double> x(500);
  for (double& factor : x) factor = (static_cast<double>(random_() % 41) + 80) / 100;
  x[100] = -1;
  x[103] = 0;
  for (const int width : {1, 2, 7, 20, 64, 300}) {
    const Series products = product(daily(x), {width});
    ASSERT_EQ(products.size(), x.size() - width + 1);
    for (size_t i = 0; i < products.size(); ++i) {
      const auto expected =
          static_cast<double>(std::accumulate(&x[i], &x[i] + width, 1.0L, std::multiplies()));
      ASSERT_NEAR(products.values[i], expected, 1e-13 * std::abs(expected));
      ASSERT_EQ(std::signbit(products.values[i]), expected < 0);
    }
  }
  EXPECT_THAT(values_of(product(daily({0x1p-800, 0x1p-800, 0x1p800, 0x1p800}), {4})),
              ElementsAre(1));
}

TEST_P(Indicators, SmoothingIsTheRecurrence) {
  std::vector<double> x = prices(random_, 203);
  x[x.size() / 2] = 480;
  for (const int period : {1, 2, 14, 202}) {
    const Series averages = exponential_average(daily(x), period);
    ASSERT_EQ(averages.size(), x.size() - period + 1);
    double level = std::accumulate(x.begin(), x.begin() + period, 0.0) / period;
    for (size_t i = 0; i < averages.size(); ++i) {
      if (i > 0) level += 2.0 / (period + 1) * (x[i + period - 1] - level);
      ASSERT_NEAR(averages.values[i], level, 1e-13 * level);
    }
  }
  const Series strength = relative_strength(daily({10, 11, 13, 12, 15, 14, 18, 17}), 3);
  EXPECT_NEAR(values_of(strength).back(), 71.641791, 1e-6);
}

TEST(Medians, CrossLongStretchesOfRanks) {
  std::vector<double> x(20'000);
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i % 2 == 0 ? i : 100'000 - i);
  const Series medians = median(daily(x), {3});
  for (size_t i = 0; i < medians.size(); ++i) ASSERT_EQ(medians.values[i], x[i + 2]);
}

TEST(Bars, PassOverPeriodsWithNoDaysAndReachTheEndsOfTheCalendar) {
  const Series x =
      parse_series("{0001-01-01: 1, 2020-01-30: 2, 2020-01-31: 3, 2020-09-01: 4, 9999-12-31: 5}");
  EXPECT_EQ(format_series(bars(Bar::kFirst, x, {1, 0})),
            "{0001-01-01: 1, 2020-01-31: 2, 2020-09-01: 4, 9999-12-31: 5}");
  EXPECT_THAT(values_of(bars(Bar::kSum, x, {12, 0})), ElementsAre(1, 9, 5));
}

}  // namespace
}  // namespace mimsy
