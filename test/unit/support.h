// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "mimsy/error.h"
#include "mimsy/series/series.h"

namespace mimsy {

// Runs a test once for each instruction set that is both compiled in and on this CPU.
class OnEveryTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  size_t below(size_t limit) { return random_() % limit; }

  std::mt19937_64 random_{1993};  // NOLINT(cert-msc51-cpp): tests repeat
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define ON_EVERY_TARGET(suite)                                                                 \
  class suite : public OnEveryTarget {};                                                       \
  INSTANTIATE_TEST_SUITE_P(Cpu, suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& test) { return hwy::TargetName(test.param); })
// NOLINTEND(bugprone-macro-parentheses)

inline Day day(std::string_view iso) { return parse_iso_day(iso).value(); }

// One value a day from 2020-01-01; NaN for none.
inline Series daily(const std::vector<double>& values) {
  std::vector<Point> points;
  points.reserve(values.size());
  for (const double value : values) {
    points.push_back({day("2020-01-01") + static_cast<Day>(points.size()), value});
  }
  return series_of(std::move(points));
}

inline std::vector<double> values_of(const Series& series) {
  return {series.values.span().begin(), series.values.span().end()};
}

template <class Body>
Error error_from(Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error;
  }
  return {SqlState{"00000"}, "no error"};
}

}  // namespace mimsy
