// Sets of days, against std::set; and calendar arithmetic.
#include <set>

#include "support.h"

namespace mimsy {
namespace {

ON_EVERY_TARGET(DaySets);

TEST_P(DaySets, AgreeWithPlainSets) {
  const auto random_days = [&] {
    std::set<Day> days;
    const size_t start = below(300);
    const size_t span = 1 + below(400);
    for (size_t n = below(3) * below(300); n > 0; --n) {
      days.insert(static_cast<Day>(start + below(span)));
    }
    return std::vector(days.begin(), days.end());
  };
  for (int round = 0; round < 300; ++round) {
    const std::vector<Day> a = random_days();
    const std::vector<Day> b = random_days();
    const Days x = Days::of(a);
    const Days y = Days::of(b);
    std::vector<Day> both;
    std::vector<Day> either;
    std::vector<Day> only;
    std::ranges::set_intersection(a, b, std::back_inserter(both));
    std::ranges::set_union(a, b, std::back_inserter(either));
    std::ranges::set_difference(a, b, std::back_inserter(only));
    ASSERT_EQ((x & y).list(), both);
    ASSERT_EQ((x | y).list(), either);
    ASSERT_EQ((x - y).list(), only);
    ASSERT_EQ(x.pick(x.mark(y)), Days::of(both));

    const Indexes indexes = x.indexes_of(x & y);
    for (size_t i = 0; i < both.size(); ++i) {
      ASSERT_EQ(x.at(indexes[i]), both[i]);
      ASSERT_EQ(x.count_before(both[i]), indexes[i]);
    }
    const size_t end = below(a.size() + 1);
    const size_t begin = below(end + 1);
    ASSERT_EQ(x.slice(begin, end).list(), std::vector(a.data() + begin, a.data() + end));
  }
}

TEST(Calendar, AMonthStopsAtTheEndOfAShorterOne) {
  EXPECT_EQ(add_span(day("2020-03-31"), {-1, 0}), day("2020-02-29"));
  EXPECT_EQ(add_span(day("2020-02-29"), {12, 1}), day("2021-03-01"));
}

TEST(Calendar, RunsFromYear1ToYear9999) {
  EXPECT_EQ(day("0001-01-01"), kFirstDay);
  EXPECT_EQ(day("9999-12-31"), kLastDay);
  EXPECT_EQ(add_span(kLastDay, {1'000'000, 0}), kLastDay + 1);
  EXPECT_EQ(add_span(kFirstDay, {-1, 0}), kFirstDay - 1);
  EXPECT_FALSE(parse_iso_day("2021-02-29"));
}

}  // namespace
}  // namespace mimsy
