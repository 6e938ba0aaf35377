// Arithmetic, ties and conditions.
#include "mimsy/series/series.h"

#include <cmath>

#include "mimsy/series/value.h"
#include "mimsy/series/windows.h"
#include "support.h"

namespace mimsy {
namespace {

using enum Arithmetic;
using enum Comparison;
using testing::ElementsAre;

ON_EVERY_TARGET(Operands);

std::vector<double> truth_of(const Condition& condition) {
  return values_of(as_numbers(condition));
}

TEST_P(Operands, TiesAreEqualAndCancelExactly) {
  EXPECT_EQ(compare_constants(kEqual, 0.1 + 0.2, 0.3), true);
  EXPECT_EQ(compare_constants(kGreater, 1 + 5e-12, 1), false);
  EXPECT_EQ(compare_constants(kGreater, 1 + 2e-11, 1), true);
  EXPECT_EQ(compare_constants(kGreater, 1e-300, 0), true);
  EXPECT_EQ(compare_constants(kGreater, 1e308, -1e308), true);
  EXPECT_EQ(calculate_constants(kSubtract, 0.1 + 0.2, 0.3), 0);
  EXPECT_EQ(calculate_constants(kAdd, 0.1 + 0.2, -0.3), 0);
  EXPECT_FALSE(std::signbit(calculate_constants(kMultiply, -1, 0)));
}

TEST_P(Operands, ExactlyTenPercentIsNotMoreThanTenPercent) {
  for (const auto& [before, after] : {std::pair(100.0, 110.0), {1.0, 1.1}, {-100.0, -90.0}}) {
    const double threshold = calculate_constants(kAddPercent, before, 10);
    EXPECT_EQ(compare_constants(kAtLeast, after, threshold), true);
    EXPECT_EQ(compare_constants(kGreater, after, threshold), false);
  }
}

TEST_P(Operands, WhatIsNotFiniteIsNotADay) {
  const Series x = daily({4, 0, -1, 1e308});
  EXPECT_EQ(format_series(calculate(kDivide, 1.0, &x)),
            "{2020-01-01: 0.25, 2020-01-03: -1, 2020-01-04: 1e-308}");
  EXPECT_THAT(values_of(calculate(kPower, &x, 0.5)), ElementsAre(2, 0, 1e154));
  EXPECT_THAT(values_of(calculate(kAdd, &x, &x)), ElementsAre(8, 0, -2));
  EXPECT_EQ(calculate(kPower, &x, NAN).size(), 0);
}

TEST_P(Operands, TwoSeriesMeetOnTheDaysBothHave) {
  for (const size_t gaps : {0, 2, 50, 95}) {
    std::vector<double> a(300);
    std::vector<double> b(300);
    std::vector<double> sums;
    for (size_t i = 0; i < a.size(); ++i) {
      a[i] = i < 7 ? NAN : static_cast<double>(i);
      b[i] = below(100) < gaps ? NAN : 1000.0 * static_cast<double>(i);
      sums.push_back(a[i] + b[i]);
    }
    const Series x = daily(a);
    const Series y = daily(b);
    EXPECT_EQ(format_series(calculate(kAdd, &x, &y)), format_series(daily(sums)));
  }
}

TEST_P(Operands, AFlatPriceNeverCrossesItsAverage) {
  const Series x = daily({10.1, 10.7, 10.3, 10.2, 10.2, 10.2, 10.2});
  const Series average = window(Fold::kAverage, x, {3});
  EXPECT_THAT(truth_of(turns_true(compare(kGreater, &x, &average), -1, 0)),
              ElementsAre(0, 0, 0, 0));
}

TEST_P(Operands, TouchingIsNotCrossing) {
  const Series x = daily({-2, -1, 0, 1, 2});
  EXPECT_THAT(truth_of(turns_true(compare(kGreater, &x, 0.0), -1, 0)), ElementsAre(0, 0, 1, 0));
}

TEST_P(Operands, CountedDaysAndCalendarDaysAgreeWhenThereAreNoGaps) {
  for (int round = 0; round < 200; ++round) {
    std::vector<double> values(below(300));
    for (double& value : values) value = below(40) == 0 ? 0 : 1;
    const Series x = daily(values);
    const MarkedDays marked = compare(kGreater, &x, 0.0);
    const int from = static_cast<int>(below(140)) - 100;
    const int to = from + static_cast<int>(below(100));
    const auto text = [](const Condition& c) { return format_series(as_numbers(c)); };
    ASSERT_EQ(text(throughout(marked.spread(), from, to)),
              text(throughout(marked.spread(), Span{0, from}, Span{0, to})));
    ASSERT_EQ(text(turns_true(marked, from, to)),
              text(turns_true(marked, Span{0, from}, Span{0, to})));
  }
}

TEST(Logic, FollowsSql) {
  const Condition a = as_condition(daily({1, 1, 1, 0, 0, 0, NAN, NAN, NAN}));
  const Condition b = as_condition(daily({1, 0, NAN, 1, 0, NAN, 1, 0, NAN}));
  EXPECT_EQ(format_series(as_numbers(logical_and(a, b))),
            format_series(daily({1, 0, NAN, 0, 0, 0, NAN, 0})));
  EXPECT_EQ(format_series(as_numbers(logical_or(a, b))),
            format_series(daily({1, 1, 1, 1, 0, NAN, 1})));
  EXPECT_THAT(truth_of(logical_not(a)), ElementsAre(0, 0, 0, 1, 1, 1));
}

TEST(Excerpts, AreMadeWholeOnlyWhenTheyFallShort) {
  int made = 0;
  const Series all = daily({1, 2, 3, 4, 5});
  const ValuePtr excerpt = make_value(all.slice(2, 5));
  excerpt->mark_partial({day("2020-01-03"), kLastDay}, [&] {
    ++made;
    return make_value(all);
  });
  EXPECT_THAT(values_of(between(excerpt, {day("2020-01-03"), kLastDay})->series()),
              ElementsAre(3, 4, 5));
  EXPECT_EQ(made, 0);
  EXPECT_THAT(values_of(between(excerpt, {day("2020-01-02"), kLastDay})->series()),
              ElementsAre(2, 3, 4, 5));
  EXPECT_EQ(made, 1);
}

}  // namespace
}  // namespace mimsy
