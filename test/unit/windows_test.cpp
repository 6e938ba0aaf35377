// Window aggregates and offsets.
#include "mimsy/series/windows.h"

#include <cmath>

#include "mimsy/series/indicators.h"
#include "support.h"

namespace mimsy {
namespace {

using testing::ElementsAre;

ON_EVERY_TARGET(Windows);

TEST_P(Windows, EveryWidthAgreesWithFoldingEachWindowAfresh) {
  for (int width = 1; width <= 300; width += width < 70 ? 1 : 23) {
    std::vector<double> x(width + below(200));
    for (double& value : x) {
      value =
          std::ldexp(static_cast<double>(below(2001)) - 1000, static_cast<int>(below(80)) - 40) / 7;
    }
    const Series sums = window(Fold::kSum, daily(x), {width});
    const Series averages = window(Fold::kAverage, daily(x), {width});
    const Series least = window(Fold::kMin, daily(x), {width});
    const Series most = window(Fold::kMax, daily(x), {width});
    ASSERT_EQ(sums.size(), x.size() - width + 1);
    ASSERT_EQ(sums.days.first(), day("2020-01-01") + width - 1);
    for (size_t i = 0; i < sums.size(); ++i) {
      const auto values = std::span(x).subspan(i, width);
      long double sum = 0;
      double magnitude = 0;
      for (const double value : values) {
        sum += value;
        magnitude += std::abs(value);
      }
      ASSERT_NEAR(sums.values[i], static_cast<double>(sum), 1e-14 * magnitude) << width;
      ASSERT_EQ(averages.values[i], sums.values[i] / width) << width;
      ASSERT_EQ(least.values[i], std::ranges::min(values)) << width;
      ASSERT_EQ(most.values[i], std::ranges::max(values)) << width;
    }
  }
}

TEST_P(Windows, AValueThatHasLeftLeavesNoTrace) {
  EXPECT_THAT(values_of(window(Fold::kSum, daily({2.06, .888889, 0, 0, 0, 0}), {2})),
              ElementsAre(2.06 + .888889, .888889, 0, 0, 0));
  const Series spike = daily({1200, 1.3e17, 1.5e17, 1995, 1990});
  EXPECT_EQ(values_of(window(Fold::kAverage, spike, {2})).back(), 1992.5);
  EXPECT_EQ(values_of(window(Fold::kAverage, spike, {Span{0, 2}})).back(), 1992.5);
}

TEST_P(Windows, LongSumsDoNotDrift) {
  const Series tenths = daily(std::vector(100'000, 0.1));
  for (const int width : {799, 6400, 50'000}) {
    for (const double sum : values_of(window(Fold::kSum, tenths, {width}))) {
      ASSERT_NEAR(sum, width * 0.1, 1e-13 * width * 0.1);
    }
  }
  EXPECT_NEAR(values_of(window(Fold::kSum, tenths, {})).back(), 10'000, 1e-9);
}

TEST_P(Windows, AppendingChangesNoEarlierBit) {
  std::vector<double> x(500);
  for (double& value : x) value = static_cast<double>(below(100'000)) / 100;
  std::vector<double> longer = values_of(window(Fold::kAverage, daily(x), {50}));
  x.resize(333);
  longer.resize(333 - 49);
  EXPECT_EQ(values_of(window(Fold::kAverage, daily(x), {50})), longer);
}

TEST_P(Windows, ExtremesAndProductsSoFarAgreeWithALoop) {
  std::vector<double> x(777);
  for (double& value : x) value = 0.9 + static_cast<double>(below(2000)) / 10'000;
  const std::vector<double> least = values_of(window(Fold::kMin, daily(x), {}));
  const std::vector<double> most = values_of(window(Fold::kMax, daily(x), {}));
  const std::vector<double> products = values_of(product(daily(x), {}));
  long double so_far = 1;
  for (size_t i = 0; i < x.size(); ++i) {
    ASSERT_EQ(least[i], *std::min_element(x.data(), x.data() + i + 1));
    ASSERT_EQ(most[i], *std::max_element(x.data(), x.data() + i + 1));
    so_far *= x[i];
    ASSERT_NEAR(products[i] / static_cast<double>(so_far), 1, 1e-13);
  }

  // A product that is too small for a double comes back, and changes no earlier one.
  x.insert(x.end(), {1e-300, 1e-300, 1e300, 1e300});
  std::vector<double> longer = values_of(product(daily(x), {}));
  EXPECT_NEAR(longer.back() / products.back(), 1, 1e-13);
  longer.resize(products.size());
  EXPECT_EQ(longer, products);
}

TEST_P(Windows, AppendingChangesNoEarlierDeviation) {
  std::vector<double> x(100);
  for (double& value : x) value = 100 + static_cast<double>(below(1000)) / 100;
  const std::vector<double> shorter = values_of(sample_deviation(daily(x), {2}));
  x.resize(104, x.back() + 1e-7);
  std::vector<double> longer = values_of(sample_deviation(daily(x), {2}));
  longer.resize(shorter.size());
  EXPECT_EQ(longer, shorter);
}

TEST_P(Windows, AnOverflowingSumHasNoValueButItsAverageDoes) {
  const Series huge = daily({1e308, 1e308, 1, 1});
  EXPECT_THAT(values_of(window(Fold::kSum, huge, {2})), ElementsAre(1e308, 2));
  EXPECT_THAT(values_of(window(Fold::kAverage, huge, {2})), ElementsAre(1e308, 5e307, 1));
}

TEST_P(Windows, StepOverDatesWithNoValue) {
  EXPECT_THAT(values_of(window(Fold::kAverage, daily({1, 2, 3, NAN, 5, 6, 7, 8}), {3})),
              ElementsAre(2, 10.0 / 3, 14.0 / 3, 6, 7));
}

TEST_P(Windows, TooFewDaysGiveNoValues) {
  EXPECT_EQ(window(Fold::kMax, daily({1, 2}), {3}).size(), 0);
  EXPECT_EQ(window(Fold::kMax, Series(), {Span{1, 0}}).size(), 0);
  EXPECT_EQ(shift(daily({1, 2}), -2).size(), 0);
}

TEST(Offsets, ACalendarSpanReadsTheLastValueOnOrBeforeItsEnd) {
  const Series x = parse_series("{2020-01-31: 1, 2020-02-28: 2, 2020-03-02: 3, 2020-03-31: 4}");
  EXPECT_EQ(format_series(shift(x, Span{-1, 0})), "{2020-03-02: 1, 2020-03-31: 2}");
  EXPECT_EQ(format_series(shift(x, Span{1, 0})), "{2020-01-31: 2, 2020-02-28: 3}");
  EXPECT_EQ(format_series(window(Fold::kSum, x, {Span{1, 0}})), "{2020-03-02: 5, 2020-03-31: 7}");
}

}  // namespace
}  // namespace mimsy
