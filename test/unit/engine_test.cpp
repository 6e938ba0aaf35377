// Plans run with no server: alone, with helper threads, and on shards.
#include "mimsy/engine/explain.h"
#include "small_market.h"
#include "support.h"

namespace mimsy::engine {
namespace {

constexpr size_t kStocks = 300;
constexpr int kDays = 200;

// The first five round nothing across stocks.
constexpr std::array kQueries{
    "for each stock select close / sp500, 2 when close crosses above the 20 day average of close",
    "for each stock in evens select the 1 month max of high when date is 2020-06-01 and close > "
    "low",
    "for each stock select log(1 + the pcmove of close since the event / 100) - 1 repeated for 3 "
    "days when close is up more than 5%",
    "for each stock select weekly close top 3 by the 5 day pcmove of close",
    "for each stock select the rank of close when close > the median of close across its sector",
    "select the average of close across stocks, the stdev of volume across stocks in evens",
    "for each stock summarize the pcmove of close since the event repeated for 5 days by sector "
    "when close is down more than 3%",
    "for each stock select adx, close neutral to sector and volume top 2 by kama within each "
    "sector",
    "for each stock summarize the next 2 day move of close by month",
    "backtest for each stock buy when close is down more than n%, sell after 3 days, for n in (2, "
    "4), each separately",
    "backtest for each stock in evens hold the top n by the 5 day pcmove of close, stop loss 3%, "
    "for n in (2, 9)"};

std::vector<std::string> answer_alone(std::string_view query) {
  return SmallHost(std::make_shared<MemorySource>(kStocks, kDays), 0).answer(query);
}

TEST(Engine, AnswersFromTheSeriesOfItsSources) {
  const auto source = std::make_shared<MemorySource>(kStocks, kDays);
  const Series close = source->read("IBM", 0, {})->series;
  const std::vector<std::string> lines =
      SmallHost(source, 0).answer("select portfolio value of pair + ibm");
  ASSERT_EQ(lines.size(), close.size());
  EXPECT_EQ(lines.back(), fmt::format(" {} {}", format_day(close.days.last()),
                                      3 * close.values[close.size() - 1]));
}

TEST(Engine, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const char* query : kQueries) {
    const std::vector<std::string> alone = answer_alone(query);
    ASSERT_GT(alone.size(), 3) << query;
    for (const size_t helpers : {1, 2, 5}) {
      SmallHost host(std::make_shared<MemorySource>(kStocks, kDays), helpers);
      EXPECT_TRUE(host.answer(query) == alone) << query << " with " << helpers;
    }
  }
}

TEST(Engine, LeavesToTheMainThreadWhatAHelperCannotRead) {
  const auto source = std::make_shared<MemorySource>(kStocks, kDays);
  source->only_on_main_thread = "S150";
  SmallHost host(source, 1);
  EXPECT_TRUE(host.answer(kQueries[0]) == answer_alone(kQueries[0]));
  EXPECT_EQ(host.statistics.answer.stocks, kStocks);
  // The first stock comes before any helper, and the other sixteen are the portion of S150.
  EXPECT_EQ(host.statistics.answer.stocks_on_helpers, kStocks - 17);
}

TEST(Engine, GivesTheSameRowsOnShards) {
  for (const char* query : std::span(kQueries).first(5)) {
    SmallHost host(std::make_shared<ShardedMemory>(kStocks, kDays), 0);
    EXPECT_TRUE(host.answer(query) == answer_alone(query)) << query;
    EXPECT_GT(host.statistics.answer.stocks_on_shards, 0) << query;
  }
}

TEST(Plan, RefusesAStepOfTheWrongType) {
  Steps steps;
  const Ref close = steps.add(Read{{}, "close"});
  const Ref on_rows = steps.add(OnRows{close, {}});
  const Ref ranks = steps.add(CrossSection{{}, find_cross_section_method("rank"), 0, {}, close});
  const std::vector<std::pair<std::string, std::vector<Term>>> calls{
      {"add", {1.0, 2.0}},
      {"add", {close, Period(2)}},
      {"add", {ranks, 1.0}},
      {"add", {close, on_rows}},
      {"ema", {close, Period(Span{1, 0})}},
      {"average", {on_rows, Period(2)}},
      {"log", {close, close}}};
  for (const auto& call : calls) {
    EXPECT_STREQ(error_from([&] { steps.call(call.first, call.second); }).state.code, "42804")
        << call.first;
  }
  EXPECT_STREQ(error_from([&] { steps.add(Pick{close, {}}); }).state.code, "42804");
}

TEST(Explain, GivesEachPassWithItsSteps) {
  const language::SmallCatalog catalog;
  const auto query = std::get<language::Query>(
      language::parse({"for each stock select close top 2 by volume"}, catalog.today()));
  const Plan plan = translate(query, catalog).plan;
  const PlanReport report = report_on(plan, nullptr);
  ASSERT_EQ(report.passes.size(), 2);
  EXPECT_THAT(report.passes[0].output, testing::StartsWith("top 2 of"));
  EXPECT_EQ(report.passes[0].steps.front().text, "read volume");
  EXPECT_THAT(report.passes[1].stocks, testing::StartsWith("those chosen by"));
}

}  // namespace
}  // namespace mimsy::engine
