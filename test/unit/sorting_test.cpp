// Orders and medians, on every instruction set, against the standard sort.
#include "mimsy/series/sorting.h"

#include <algorithm>
#include <cfloat>

#include "support.h"

namespace mimsy {
namespace {

constexpr int kShapes = 7;

double draw(std::mt19937_64& random, int shape, size_t i) {
  const double normal = std::normal_distribution<double>()(random);
  switch (shape) {
    case 0: return normal;
    case 1: return std::round(normal);
    case 2: return std::ldexp(normal, static_cast<int>(random() % 2090) - 1074);
    case 3: return i == 1 ? -1e-300 : 1 + DBL_EPSILON * static_cast<double>(random() % 500);
    case 4: return std::array{-DBL_MAX, -0.0, 0.0, DBL_TRUE_MIN, DBL_MAX}[random() % 5];
    case 5: return i % 4 == 0 ? 1e6 + normal : -static_cast<double>(i);
    default: return 0;
  }
}

ON_EVERY_TARGET(Sorting);

TEST_P(Sorting, AgreesWithTheStandardSort) {
  EXPECT_TRUE(order_of({}).empty());
  for (const size_t size : {1, 2, 3, 17, 64, 65, 130, 511, 1024, 2501, 9000}) {
    for (int shape = 0; shape < kShapes; ++shape) {
      SCOPED_TRACE(fmt::format("{} of shape {}", size, shape));
      std::vector<double> numbers(size);
      for (size_t i = 0; i < size; ++i) numbers[i] = draw(random_, shape, i);
      std::vector<double> sorted = numbers;
      std::sort(sorted.begin(), sorted.end());

      Indexes order = order_of(numbers);
      for (size_t i = 0; i < size; ++i) ASSERT_EQ(numbers[order[i]], sorted[i]);
      std::sort(order.begin(), order.end());
      for (size_t i = 0; i < size; ++i) ASSERT_EQ(order[i], i);
      for (const size_t n : {size_t{0}, below(size), size - 1}) {
        std::vector<double> copy = numbers;
        ASSERT_EQ(nth_of(copy, n), sorted[n]);
      }
      ASSERT_EQ(median_of(numbers), median_of_sorted(sorted));
    }
  }
}

TEST_P(Sorting, TellsApartNumbersThatDifferInTheirLastBit) {
  const double next = std::nextafter(1.0, 2.0);
  EXPECT_THAT(order_of(std::vector{next, -2.0, 1.0, std::nextafter(next, 2.0), -1.0}),
              testing::ElementsAre(1, 4, 2, 0, 3));
}

}  // namespace
}  // namespace mimsy
