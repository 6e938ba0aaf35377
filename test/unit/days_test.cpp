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

TEST_P(DaySets, StretchesActAsTheirCopiesDo) {
  for (int round = 0; round < 2000; ++round) {
    std::vector<Day> all(1 + below(300));
    for (Day& each : all) each = static_cast<Day>(below(round % 2 == 0 ? 100 : 900));
    const Days whole = Days::of(all);
    const auto stretch = [&] {
      const size_t end = below(whole.size() + 1);
      return whole.slice(below(end + 1), end);
    };
    const Days x = stretch();
    const Days y = stretch();
    const Days x_copy = Days::of(x.list());
    const Days y_copy = Days::of(y.list());
    ASSERT_EQ(x.words(), x_copy.words());
    ASSERT_EQ(x == y, x_copy == y_copy);
    for (const Days& other : {y, y_copy}) {
      ASSERT_EQ((x & other).list(), (x_copy & y_copy).list());
      ASSERT_EQ((x | other).list(), (x_copy | y_copy).list());
      ASSERT_EQ((x - other).list(), (x_copy - y_copy).list());
      ASSERT_EQ(x.mark(other), x_copy.mark(y_copy));
      ASSERT_EQ(x.indexes_of(other), x_copy.indexes_of(y_copy));
      ASSERT_EQ(x.first_from(other), x_copy.first_from(y_copy));
    }
    const auto probe = static_cast<Day>(below(1000));
    const std::vector<Day> listed = x.list();
    ASSERT_EQ(x.contains(probe), std::ranges::binary_search(listed, probe));
    ASSERT_EQ(x.count_before(probe), std::ranges::lower_bound(listed, probe) - listed.begin());
    if (!(x & y).empty()) {
      ASSERT_EQ(x.start_of(x & y), x.count_before((x & y).first()));
    }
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
