// Working on fewer days, or on several threads, changes no answer.
#include "mimsy/engine/helpers.h"
#include "small_market.h"
#include "support.h"

namespace mimsy::engine {
namespace {

class Shortcuts : public testing::Test {
 protected:
  // A random walk with gaps.
  Series walk(int days) {
    std::vector<double> values(days);
    double price = 100;
    for (double& value : values) {
      price *= 1 + std::normal_distribution(0.0, 0.02)(random_);
      value = random_() % 5 == 0 ? NAN : price;
    }
    return daily(values);
  }

  // The days from `first` on, as a read with a focus gives them. `whole_reads` counts any more.
  ValuePtr from(Day first, const Series& all) {
    return partial_value({all, {first, kLastDay}}, [this, all] {
      ++whole_reads;
      return make_value(all);
    });
  }

  std::mt19937_64 random_{7};  // NOLINT(cert-msc51-cpp): tests repeat
  int whole_reads = 0;
};

TEST_F(Shortcuts, AnOperationGivesTheSameOnTheDaysThatAreWanted) {
  const std::array<Period, 7> periods{1,          10,          5000,       Span{0, 9},
                                      Span{1, 0}, Span{12, 3}, Span{99, 0}};
  size_t tried = 0;
  for (const Operation& operation : operations()) {
    for (size_t round = 0; operation.run_on != nullptr && round < 10 * periods.size(); ++round) {
      const Series x = walk(900);
      ArgumentList arguments{make_value(x), periods[round % periods.size()]};
      arguments.resize(operation.parameters.size());
      std::vector<Day> some{x.days.first(), x.days.last()};
      while (some.size() < 40)
        some.push_back(x.days.first() - 5 + static_cast<Day>(random_() % 910));
      Value condition(Condition{Days::of(some), Days::of(some)});
      const Series all = apply(operation, arguments)->series();
      const Series part = apply(operation, arguments, {{}, &condition})->series();
      ASSERT_EQ(format_series(part), format_series(all.only_on(Days::of(some)))) << operation.name;
      ++tried;
    }
  }
  EXPECT_GT(tried, 500);
}

TEST_F(Shortcuts, AGuardChangesNoRow) {
  SmallHost host(std::make_shared<MemorySource>(40, 700), 0);
  const std::string rare = "close is down more than 4%";
  // Counting a condition needs all its days, so nothing in the second query has a guard.
  for (const std::string& condition :
       {rare, rare + " and the 2 month pcmove of close < 0",
        rare + " and not (high 1 month ago > low)",
        "(" + rare + " and the 3 day move of low < 0) or the 1 week pcmove of close > 9",
        "not (" + rare + " and the 1 month move of high > 0) and close is down more than 3%",
        std::string("date is the last day of the month and the 1 month pcmove of high > 0")}) {
    const std::string shown = "for each stock select the next 9 day pcmove of close";
    const std::vector<std::string> guarded =
        host.answer(fmt::format("{} when {}", shown, condition));
    EXPECT_GT(guarded.size(), 20) << condition;
    EXPECT_EQ(guarded,
              host.answer(fmt::format("{} repeated for 0 days when the 1 day count of ({}) = 1",
                                      shown, condition)))
        << condition;
  }
}

TEST_F(Shortcuts, AnEmaOrRsiNeedsOnlyTheDaysThatStillWeigh) {
  for (const char* name : {"ema", "rsi"}) {
    const Series x = walk(4000);
    const DayRange last{x.days.last(), x.days.last()};
    const auto latest = [&](ValuePtr input) {
      return between(apply(*find_operation(name), {std::move(input), Period(14)}), last)
          ->series()
          .values[0];
    };
    const double right = latest(make_value(x));
    whole_reads = 0;
    EXPECT_NEAR(latest(from(x.days.at(x.size() - 1070), x)), right, 1e-14 * right);
    EXPECT_EQ(whole_reads, 0);
    EXPECT_EQ(latest(from(x.days.at(x.size() - 300), x)), right);
    EXPECT_EQ(whole_reads, 1);
  }
}

TEST_F(Shortcuts, ALongFlatStretchLeavesTheSayToEarlierDays) {
  std::vector<double> values = values_of(walk(100));
  values.resize(1000, values.back());
  values.resize(2300, values.back() * (1 + 1e-9));
  const Series x = daily(values);
  const DayRange last{x.days.last(), x.days.last()};
  const auto latest = [&](ValuePtr input) {
    return format_series(
        between(apply(*find_operation("rsi"), {std::move(input), Period(14)}), last)->series());
  };
  EXPECT_EQ(latest(from(x.days.at(990), x)), latest(make_value(x)));
  EXPECT_EQ(whole_reads, 1);
}

TEST(Jobs, EachIsDoneOnceAndAFailureReachesTheCaller) {
  SmallHost host(std::make_shared<MemorySource>(2, 2), 3);
  std::vector<int> done(1000);
  jobs_with_helpers (&host)(done.size(), [&](size_t job) { ++done[job]; });
  EXPECT_EQ(done, std::vector(1000, 1));

  std::atomic<bool> has_failed = false;
  const auto fail_on_a_helper = [&](size_t job) {
    if (is_helper_thread) {
      has_failed = true;
      throw Error(sqlstate::kLimit, "too much");
    }
    while (job != 0 && !has_failed) std::this_thread::yield();
  };
  EXPECT_STREQ(error_from([&] { jobs_with_helpers (&host)(9, fail_on_a_helper); }).what(),
               "too much");
}

}  // namespace
}  // namespace mimsy::engine
