// What each kind of phrase reads as, on a catalog in memory.
#include "mimsy/english/reading.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/translator.h"
#include "small_catalog.h"
#include "support.h"

namespace mimsy::english {
namespace {

using testing::HasSubstr;

// With a second stock, opening prices, returns, and only three groups.
class TradersCatalog final : public language::SmallCatalog {
 public:
  std::optional<std::string> find_symbol(std::string_view name) const override {
    ++lookups;
    return find(name, symbols());
  }
  std::optional<std::string> find_property(std::string_view name) const override {
    ++lookups;
    return find(name, properties());
  }
  std::vector<std::string> symbols() const override { return {"IBM", "KO", "SP500"}; }
  std::vector<std::string> properties() const override {
    return {"open", "high", "low", "close", "volume", "ret"};
  }
  const engine::Group& group(std::string_view name) const override {
    if (!is_in_list(lower(name), "dow dow30 r2000"))
      throw Error(sqlstate::kUnknownObject, "there is no group {}", name);
    return SmallCatalog::group(name);
  }
  Day today() const override { return day("2018-07-18"); }

  mutable size_t lookups = 0;
};

std::string read_as(std::string_view question, const TradersCatalog& catalog = {}) {
  const language::Request request{question};
  return text_of(Reading(request, catalog), {});
}

Error refusal_of(std::string_view question) {
  return error_from([&] { read_as(question); });
}

void expect_exact(std::string_view text) {
  const TradersCatalog catalog;
  const language::Request request{text};
  const Reading reading(request, catalog);
  EXPECT_FALSE(reading.is_english()) << text;
  if (const auto* query = std::get_if<language::Query>(&reading.statement())) {
    EXPECT_NO_THROW(translate(*query, catalog)) << text;
  }
}

struct Example {
  std::string_view question, reading;
};

void expect_readings(std::initializer_list<Example> examples) {
  for (const auto& [question, reading] : examples) {
    SCOPED_TRACE(question);
    EXPECT_NO_THROW({
      EXPECT_EQ(read_as(question), reading);
      expect_exact(reading);
    });
  }
}

TEST(English, TimesBecomeDatesOrPeriods) {
  expect_readings({
      {"ibm close in 2017", "select close of IBM when date is in 2017"},
      {"ibm close in Q4 2016", "select close of IBM when date is from 2016-10-01 to 2016-12-31"},
      {"ibm close since January 2018", "select close of IBM when date >= 2018-01-01"},
      {"what was the close of ibm on March 2, 2015",
       "select close of IBM when date is on 2015-03-02"},
      {"ibm close between 2016-01-01 and 2016-03-31",
       "select close of IBM when date is from 2016-01-01 to 2016-03-31"},
      {"ibm close from 2010 to 2012",
       "select close of IBM when date is from 2010-01-01 to 2012-12-31"},
      {"ibm close before 2000", "select close of IBM when date is before 2000-01-01"},
      {"ibm close for the last 10 days", "select close of IBM when date is in the last 10 days"},
      {"ibm close today", "select close of IBM when date is latest"},
      {"ibm close yesterday", "select the last of (close of IBM 1 day ago) today"},
      {"ibm return year to date", "select the return of IBM year to date as return"},
      {"ibm return last year", "select the return of IBM in the previous year as return"},
      {"ibm return over the last 5 years",
       "select the return of IBM over the last 5 years as return"},
      {"ibm return in the first half of 2016",
       "select the return of IBM from 2016-01-01 to 2016-06-30 as return"},
      {"ibm close on mondays", "select close of IBM when date is on monday"},
      {"ibm close on the last trading day of each month",
       "select close of IBM when date is the last day of the month"},
      {"ibm close at the end of 2016", "select the last of close of IBM in 2016"},
  });
}

TEST(English, MeasuresTakeTheirUsualDefaults) {
  expect_readings({
      {"select rsi of ibm", "select the 14 day rsi of close of IBM as rsi"},
      {"select rsi(2) of ibm", "select the 2 day rsi of close of IBM as rsi"},
      {"select the 200 dma of ibm", "select the 200 day average of close of IBM as 200_day_dma"},
      {"select the 12 day exponential moving average of ibm",
       "select the 12 day ema of close of IBM as 12_day_exponential_moving_average"},
      {"select the atr of ibm", "select the 14 day atr of IBM as atr"},
      {"select the macd of ibm",
       "select the 12 day ema of close of IBM - the 26 day ema of close of IBM"},
      {"select the upper bollinger band of ibm",
       "select the 20 day average of close of IBM + 2 * the 20 day stdevp of close of IBM as "
       "upper_bollinger_band"},
      {"select the 52 week high of ibm", "select the 52 week max of high of IBM as 52_week_high"},
      {"select the all time high of ibm",
       "select the max of high of IBM over all days as all_time_high"},
      {"select the daily return of ibm", "select ret of IBM as return"},
      {"the 60 day correlation of ibm and ko",
       "select the 60 day correlation of IBM with KO as 60_day_correlation when date is latest"},
      {"ibm's beta in 2017", "select the beta of IBM with SP500 in 2017 as beta"},
      {"ibm's sharpe ratio in 2017", "select the sharpe of IBM in 2017 as sharpe_ratio"},
      {"ibm's max drawdown in 2008", "select the max_drawdown of IBM in 2008 as max_drawdown"},
      {"ibm's annualized return since 2010",
       "select the annual_return of IBM since 2010-01-01 as annualized_return"},
      {"International Business Machines close in 2017", "select close of IBM when date is in 2017"},
      {"the close of the S&P in 2017", "select close of SP500 when date is in 2017"},
  });
}

TEST(English, OneNameMayStandForSeveralMeasures) {
  expect_readings({
      {"a candlestick chart of ibm with its volume",
       "graph open of IBM, high of IBM, low of IBM, close of IBM, volume of IBM"},
      {"graph ibm's weekly candles",
       "graph weekly open of IBM as weekly_open, weekly high of IBM as weekly_high, weekly low of "
       "IBM as weekly_low, weekly close of IBM as weekly_close"},
      {"chart ibm with bollinger bands",
       "graph close of IBM, the 20 day average of close of IBM + 2 * the 20 day stdevp of close of "
       "IBM as upper, the 20 day average of close of IBM as middle, the 20 day average of close of "
       "IBM - 2 * the 20 day stdevp of close of IBM as lower"},
  });
}

TEST(English, FoldsAreOverAPeriodOrAWindow) {
  expect_readings({
      {"ibm's average volume in 2017",
       "select the average of volume of IBM in 2017 as average_volume"},
      {"highest close of ibm in 2013", "select the max of close of IBM in 2013 as highest_close"},
      {"lowest low of ibm in 2013", "select the min of low of IBM in 2013 as lowest_low"},
      {"total volume of ibm in 2017", "select the sum of volume of IBM in 2017 as total_volume"},
      {"median close of ibm in 2017", "select the median of close of IBM in 2017 as median_close"},
      {"ibm's average volume by year",
       "select the average of volume of IBM over all days by year as average_volume"},
      {"3 day max of ibm",
       "select the 3 day max of close of IBM as 3_day_max_close when date is latest"},
      {"ibm's 20 day average volume",
       "select the 20 day average of volume of IBM as 20_day_average_volume when date is latest"},
  });
}

TEST(English, ComparisonsKeepTheirBoundsAndSubjects) {
  expect_readings({
      {"days when ibm closed above 100", "select close of IBM when close of IBM > 100"},
      {"days when ibm closed at or below 100", "select close of IBM when close of IBM <= 100"},
      {"days when ibm's volume was at least 1.5M",
       "select volume of IBM when volume of IBM >= 1500000"},
      {"days when ibm closed between 100 and 110",
       "select close of IBM when close of IBM >= 100 and close of IBM <= 110"},
      {"days when ibm's volume was more than twice its 20 day average",
       "select volume of IBM when volume of IBM > 2 * the 20 day average of volume of IBM"},
      {"days when ibm closed above yesterday's high",
       "select close of IBM when close of IBM > high of IBM 1 day ago"},
      {"days when ibm closed above its open",
       "select close of IBM when close of IBM > open of IBM"},
      {"days when ibm crossed above its 200 day moving average",
       "select close of IBM when close of IBM crosses above the 200 day average of close of IBM"},
      {"days when ibm traded more than $6 billion",
       "select close of IBM * volume of IBM when close of IBM * volume of IBM > 6000000000"},
      {"days when ibm traded more than 6 million shares",
       "select volume of IBM when volume of IBM > 6000000"},
      {"days when ibm did not close above 100",
       "select close of IBM when not (close of IBM > 100)"},
      {"days when ibm outperformed ko",
       "select the 1 day return of IBM - the 1 day return of KO as excess when the 1 day return of "
       "IBM - the 1 day return of KO > 0"},
  });
}

TEST(English, AMovementIsOfTheCloseAndAtLeastItsAmount) {
  expect_readings({
      {"days when ibm rose",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM > "
       "0"},
      {"days when ibm fell 5%",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM <= "
       "-5%"},
      {"days when ibm fell more than 5%",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM < "
       "-5%"},
      {"days when ibm fell less than 5%",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM > "
       "-5% and the 1 day pcmove of close of IBM < 0"},
      {"days when ibm gained $2",
       "select the 1 day move of close of IBM as move when the 1 day move of close of IBM >= 2"},
      {"days when ibm moved more than 3%",
       "select abs(the 1 day pcmove of close of IBM) when abs(the 1 day pcmove of close of IBM) > "
       "3%"},
      {"days when ibm was down 10% in 5 days",
       "select the 5 day pcmove of close of IBM as pcmove when the 5 day pcmove of close of IBM <= "
       "-10%"},
      {"which stocks are up more than 20% this year",
       "for each stock select the pcmove of close year to date as pcmove when the pcmove of close "
       "year to date > 20%"},
      {"how much did ibm gain in 2017", "select the pcmove of close of IBM in 2017 as pcmove"},
  });
}

TEST(English, OverALengthOfTimeIsAWindowAndNoMovingAverage) {
  expect_readings({
      {"days when ibm was up 5% over 5 days",
       "select the 5 day pcmove of close of IBM as pcmove when the 5 day pcmove of close of IBM >= "
       "5%"},
      {"days when ibm was up 5% over a week",
       "select the 1 week pcmove of close of IBM as pcmove when the 1 week pcmove of close of IBM "
       ">= 5%"},
      {"which stocks are up 5% over 5 days",
       "for each stock select the 5 day pcmove of close as pcmove when the 5 day pcmove of close "
       ">= 5% and date is latest"},
      {"which stocks are up 5% over a week",
       "for each stock select the 1 week pcmove of close as pcmove when the 1 week pcmove of close "
       ">= 5% and date is latest"},
  });
}

TEST(English, DistancesAreFractionsOfTheLevelAndSpreadsAreDifferences) {
  expect_readings({
      {"days when ibm was within 5% of its 52 week high",
       "select abs(close of IBM / the 52 week max of high of IBM - 1) as distance when abs(close "
       "of IBM / the 52 week max of high of IBM - 1) <= 5%"},
      {"days when ibm was 10% above its 200 day moving average",
       "select close of IBM / the 200 day average of close of IBM - 1 as distance_above when close "
       "of IBM / the 200 day average of close of IBM - 1 >= 10%"},
      {"days when ibm was more than 20% below its all time high",
       "select 1 - close of IBM / the max of high of IBM as distance_below when 1 - close of IBM / "
       "the max of high of IBM > 20%"},
      {"how far is ibm from its 52 week high",
       "select 1 - close of IBM / the 52 week max of high of IBM as distance_below when date is "
       "latest"},
      {"the spread between the 50 and 200 day moving averages on ibm",
       "select the 50 day average of close of IBM - the 200 day average of close of IBM when date "
       "is latest"},
      {"the difference between ibm's high and low",
       "select high of IBM - low of IBM when date is latest"},
      {"the ratio of ibm to ko", "select close of IBM / close of KO when date is latest"},
  });
}

TEST(English, AnExtremeIsComparedWithEarlierDays) {
  expect_readings({
      {"days when ibm made a new 52 week high",
       "select high of IBM when high of IBM > the 52 week max of high of IBM 1 day ago"},
      {"days when ibm made a new 20 day low",
       "select low of IBM when low of IBM < the 20 day min of low of IBM 1 day ago"},
      {"days when ibm closed at an all time high",
       "select close of IBM when close of IBM >= the max of close of IBM 1 day ago"},
      {"ibm's best day in 2017",
       "select the 1 day pcmove of close of IBM as pcmove when date is in 2017 order by pcmove "
       "desc limit 1"},
      {"the 3 worst days of ibm in 2008",
       "select the 1 day pcmove of close of IBM as pcmove when date is in 2008 order by pcmove asc "
       "limit 3"},
      {"when was ibm's highest close", "select close of IBM order by close of IBM desc limit 1"},
  });
}

TEST(English, EventsAreAsTradersDefineThem) {
  expect_readings({
      {"days when ibm had a golden cross",
       "select close of IBM when the 50 day average of close of IBM crosses above the 200 day "
       "average of close of IBM"},
      {"days when ibm had a death cross",
       "select close of IBM when the 50 day average of close of IBM crosses below the 200 day "
       "average of close of IBM"},
      {"days when ibm gapped up more than 2%",
       "select open of IBM / close of IBM 1 day ago - 1 as gap when open of IBM / close of IBM 1 "
       "day ago - 1 > 2%"},
      {"days when ibm gapped down",
       "select open of IBM / close of IBM 1 day ago - 1 as gap when open of IBM / close of IBM 1 "
       "day ago - 1 < 0"},
      {"days when ibm had an inside day",
       "select close of IBM when high of IBM < high of IBM 1 day ago and low of IBM > low of IBM 1 "
       "day ago"},
      {"days when ibm had an outside day",
       "select close of IBM when high of IBM > high of IBM 1 day ago and low of IBM < low of IBM 1 "
       "day ago"},
      {"average next 5 day return of ibm after it fell 3%",
       "select the average of (if the 1 day pcmove of close of IBM <= -3% then the next 5 day "
       "return of IBM) over all days as average_next_5_day_return"},
  });
}

TEST(English, CountsAndStreaksGiveOneFigure) {
  expect_readings({
      {"how many days did ibm close above 100 in 2017",
       "select the count of (close of IBM > 100) in 2017 as days"},
      {"how many times did ibm fall more than 3% in a day in 2008",
       "select the count of (the 1 day pcmove of close of IBM < -3%) in 2008 as days"},
      {"what share of days did ibm rise in 2017",
       "select the share of (the 1 day pcmove of close of IBM > 0) in 2017 as share_of_days"},
      {"ibm's longest winning streak",
       "select the longest_streak of (close of IBM is up) over all days as longest_streak"},
      {"ibm's longest losing streak in 2008",
       "select the longest_streak of (close of IBM is down) in 2008 as longest_streak"},
      {"days when ibm fell 3 days in a row",
       "select close of IBM when the 3 day count of (the 1 day pcmove of close of IBM < 0) = 3"},
      {"how many stocks rose today",
       "select the last of (the count of (the 1 day pcmove of close > 0) across stocks) today as "
       "stocks"},
      {"the percent of stocks above their 50 day average",
       "select the last of (100 * the share of (close > the 50 day average of close) across "
       "stocks) today as percent"},
  });
}

TEST(English, ScreensAndRankingsAreOfTheLatestDateUnlessTheyNameAnother) {
  expect_readings({
      {"which stocks are above their 200 day moving average",
       "for each stock select close when close > the 200 day average of close and date is latest"},
      {"which stocks have rsi below 30 and volume above 1M",
       "for each stock select the 14 day rsi of close as rsi when the 14 day rsi of close < 30 and "
       "volume > 1000000 and date is latest"},
      {"which stocks fell 5% on 2008-10-15",
       "for each stock select the 1 day pcmove of close as pcmove when the 1 day pcmove of close "
       "<= -5% and date is on 2008-10-15"},
      {"top 5 stocks by 6 month return",
       "for each stock select the 6 month return of stock as 6_month_return when date is latest "
       "order by 6_month_return desc limit 5"},
      {"bottom 3 stocks by return in 2017",
       "for each stock select the return of stock in 2017 as return order by return asc limit 3"},
      {"which stock had the highest return in 2017",
       "for each stock select the return of stock in 2017 as return order by return desc limit 1"},
      {"which stock had the lowest volatility in 2017",
       "for each stock select the volatility of stock in 2017 as volatility order by volatility "
       "asc limit 1"},
      {"top 3 gainers today",
       "for each stock select the 1 day pcmove of close as pcmove when date is latest order by "
       "pcmove desc limit 3"},
      {"top 3 losers today",
       "for each stock select the 1 day pcmove of close as pcmove when date is latest order by "
       "pcmove asc limit 3"},
      {"which stocks rose today, sorted by volume",
       "for each stock select volume when the 1 day pcmove of close > 0 and date is latest order "
       "by volume asc"},
      {"which stocks in dow rose today",
       "for each stock in dow select the 1 day pcmove of close as pcmove when the 1 day pcmove of "
       "close > 0 and date is latest"},
  });
}

TEST(English, AGroupsNameMayHaveDigits) {
  expect_readings({
      {"which stocks in dow30 rose today",
       "for each stock in dow30 select the 1 day pcmove of close as pcmove when the 1 day pcmove "
       "of close > 0 and date is latest"},
      {"top 5 stocks in r2000 by volume",
       "for each stock in r2000 select volume when date is latest order by volume desc limit 5"},
      {"for each stock in dow30 select rsi when rsi < 30",
       "for each stock in dow30 select the 14 day rsi of close as rsi when the 14 day rsi of close "
       "< 30"},
  });
}

TEST(English, AQuestionAboutWhichDaysGivesThoseDays) {
  expect_readings({
      {"2018 days when ibm rose",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM > "
       "0 and date is in 2018"},
      {"days in 2018 when ibm rose",
       "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of IBM > "
       "0 and date is in 2018"},
      {"first close above 100 for ibm",
       "select close of IBM when close of IBM > 100 order by date asc limit 1"},
      {"when did ibm first close above 100",
       "select close of IBM when close of IBM > 100 order by date asc limit 1"},
      {"when did ibm last close below 100",
       "select close of IBM when close of IBM < 100 order by date desc limit 1"},
  });
}

TEST(English, TheHabitsOfSqlWork) {
  expect_readings({
      {"select close from ibm where year = 2016", "select close of IBM when date is in 2016"},
      {"select avg(volume) from ibm where year = 2016",
       "select the average of volume of IBM in 2016 as avg_volume"},
      {"select max(close) from ibm group by year",
       "select the max of close of IBM over all days by year as max_close"},
      {"select count(*) from ibm where close > 100",
       "select the count of (close of IBM > 100) over all days as days"},
      {"select close from ibm order by close desc limit 5",
       "select close of IBM order by close of IBM desc limit 5"},
      {"select close from ibm order by close desc limit 5 offset 2",
       "select close of IBM order by close of IBM desc limit 5 offset 2"},
      {"for each stock select rsi order by rsi desc limit 2 for each stock",
       "for each stock select the 14 day rsi of close as rsi order by rsi desc limit 2 for each "
       "stock"},
      {"for each stock select close where year = 2016 order by close desc limit 2 for each stock",
       "for each stock select close when date is in 2016 order by close desc limit 2 for each "
       "stock"},
  });
}

TEST(English, WhatIsExactInAStatementStaysAsTyped) {
  expect_readings({
      {"select close of ibm in 2017 when close of ibm < 150 over 3 days",
       "select close of IBM when close of ibm < 150 over 3 days and date is in 2017"},
      {"select portfolio value of pair in 2017",
       "select portfolio value of pair when date is in 2017"},
      {"select the 3 day avg of ibm, rsi of ibm when ibm 2 days ago > 100",
       "select the 3 day avg of ibm, the 14 day rsi of close of IBM as rsi when ibm 2 days ago > "
       "100"},
      {"watch falls as which stocks fell 2% today",
       "watch falls as for each stock select the 1 day pcmove of close as pcmove when the 1 day "
       "pcmove of close <= -2% and date is latest"},
      {"define run(n) as close is up n days in a row",
       "define run(n) as the n day count of (the 1 day pcmove of close > 0) = n"},
  });
}

TEST(English, AQuestionWithTwoMeaningsOffersBoth) {
  struct Doubtful {
    std::string_view question, first, second;
  };
  for (const auto& [question, first, second] : std::initializer_list<Doubtful>{
           {"which stock had the highest volume in 2017",
            "for each stock select the sum of volume in 2017 as sum_volume order by sum_volume "
            "desc limit 1",
            "for each stock select the max of volume in 2017 as max_volume order by max_volume "
            "desc limit 1"},
           {"days when ibm fell 5",
            "select the 1 day pcmove of close of IBM as pcmove when the 1 day pcmove of close of "
            "IBM <= -5%",
            "select the 1 day move of close of IBM as move when the 1 day move of close of IBM <= "
            "-5"},
           {"ibm's moving average",
            "select the 50 day average of close of IBM as moving_average when date is latest",
            "select the 200 day average of close of IBM as moving_average when date is latest"},
           {"days when ibm made a new high",
            "select high of IBM when high of IBM > the max of high of IBM 1 day ago",
            "select high of IBM when high of IBM > the 52 week max of high of IBM 1 day ago"},
       }) {
    const Error error = refusal_of(question);
    EXPECT_TRUE(error.is(sqlstate::kAmbiguous)) << question;
    EXPECT_EQ(error.hint, fmt::format("Write\n  {}\nor\n  {}", first, second));
    expect_exact(first);
    expect_exact(second);
  }
}

TEST(English, ARefusalPointsAtWhatIsWrong) {
  struct Refused {
    std::string_view question;
    SqlState state;
    std::string_view rest;
  };
  for (const auto& [question, state, rest] : std::initializer_list<Refused>{
           {"ibm close in 2017 blorp", sqlstate::kUnknownObject, "blorp"},
           {"volatilty of ibm in 2017", sqlstate::kUnknownObject, "volatilty of ibm in 2017"},
           {"should I buy ibm", sqlstate::kUnknownObject, "should I buy ibm"},
           {"ibm close on 2017-02-30", sqlstate::kBadDate, "2017-02-30"},
           {"ibm's p/e ratio", sqlstate::kSyntax, "p/e ratio"},
           {"the biggest move of ibm in 2017", sqlstate::kSyntax, "biggest move of ibm in 2017"},
           {"days when ibm closed above", sqlstate::kSyntax, ""},
       }) {
    const Error error = refusal_of(question);
    EXPECT_STREQ(error.state.code, state.code) << question;
    EXPECT_EQ(error.position, question.size() - rest.size()) << question;
  }
}

TEST(English, ASecondPeriodIsNeverDropped) {
  EXPECT_THAT(refusal_of("select average volume of ibm since 2015 where year = 2016").what(),
              HasSubstr(R"(not clear what "in 2016" is said of)"));
  EXPECT_THAT(refusal_of("ibm close in 2016 in 2017").what(), HasSubstr("no date meets"));
}

// A question that grows by repeating what comes on either side of its middle.
struct Shape {
  std::string_view start, before, middle = {}, after = {};

  std::string text(size_t times) const {
    std::string result(start);
    for (size_t i = 0; i < times; ++i) result += before;
    result += middle;
    for (size_t i = 0; i < times; ++i) result += after;
    return result;
  }
};

// Checks for an interrupt and searches for a name, whether or not the question is refused.
size_t work_of(std::string_view question, std::string_view outcome) {
  static size_t checks;
  checks = 0;
  const TradersCatalog catalog;
  const InterruptCheck usual = std::exchange(check_interrupt, [] { ++checks; });
  const Error error = error_from([&] { read_as(question, catalog); });
  check_interrupt = usual;
  EXPECT_THAT(error.what(), HasSubstr(outcome));
  return checks + catalog.lookups;
}

TEST(English, WorkGrowsLinearlyWithTheText) {
  for (const auto& [shape, outcome] : std::initializer_list<std::pair<Shape, std::string_view>>{
           {{"days when ibm rose", " and ibm fell 2%"}, "no error"},
           {{"days when ibm rose", " and ibm fell 2%", " blorp"}, "blorp"},
           {{"which stocks have rsi below 30", " or volume above 1M"}, "no error"},
           {{"ibm's rsi", ", ibm's volume"}, "no error"},
           {{"ibm's close", " plus ibm's high"}, "no error"},
           {{"what is ", "the average of ", "ibm's close in 2017"}, "two ways"},
           {{"what is ", "(", "ibm's rsi", ")"}, "no error"},
           {{"days when ", "(", "ibm rose", ")"}, "no error"},
           {{"days when ", "(", "ibm blorp", ")"}, "blorp"},
       }) {
    SCOPED_TRACE(shape.text(2));
    const size_t few = work_of(shape.text(5), outcome);
    const size_t more = work_of(shape.text(10), outcome);
    const size_t many = work_of(shape.text(30), outcome);
    ASSERT_GT(more, few);
    // Four times the first step if it is linear, and over ten times if it is quadratic.
    EXPECT_LE(many - more, 5 * (more - few));
  }
}

TEST(English, TooDeepAQuestionIsRefused) {
  for (const Shape& shape : std::initializer_list<Shape>{
           {"what is ", "(", "ibm's rsi", ")"},
           {"days when ", "(", "ibm rose", ")"},
           {"what is ", "the average of ", "ibm's close in 2017"},
           {"ibm's close", " plus ibm's high"},
           {"days when ibm rose", " and ibm fell 2%"},
       }) {
    EXPECT_STREQ(refusal_of(shape.text(5000)).state.code, sqlstate::kTooComplex.code)
        << shape.text(2);
  }
}

TEST(English, TooLongAQuestionIsRefused) {
  EXPECT_STREQ(refusal_of(Shape{"ibm's close", " ", "in 2017"}.text(100'000)).what(),
               "query is longer than 100000 bytes");
  EXPECT_STREQ(refusal_of(Shape{"ibm's rsi", ", ibm's volume"}.text(1000)).what(),
               "query has more than 1000 attributes");
}

}  // namespace
}  // namespace mimsy::english
