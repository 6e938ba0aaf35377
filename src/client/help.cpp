// The text of the command "help". The tests run every indented statement in it.
#include "mimsy/client/help.h"

#include <array>

namespace mimsy::client {
namespace {

constexpr std::string_view kOverview =
    R"(Ask in plain English, and end with "?" or ";". Mimsy says how it read you.
  what's IBM's return over the last 2 years?
  which stocks are above their 200 day moving average?
  top 5 stocks by 6 month return;
  chart ibm and its 50 day moving average;
  backtest buy IBM on a golden cross, sell on a death cross, costs 10 bp;
The reading is in the exact language, which you can also write yourself.
  select close of ibm when ibm crosses above the 30 day average of ibm;
  for each stock summarize the next 5 day pcmove of close when close is down;

Tab completes a word, and Ctrl-C cancels.
list             the symbols, saved results and watches
show;            the portfolios
load             reread the names that Tab completes
send SQL;        run SQL
timing [on|off]  show how long each statement takes
history          what you have typed
quit             leave; so does Ctrl-D
help TOPIC       questions, series, periods, conditions, dates, stocks, order,
                 indicators, studies, factors, backtests, ledgers, graphs, saving,
                 files
)";

constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kTopics{{
    {"questions", R"(Every word counts: one that is not understood is an error, and so is a question
that can be read in two ways. A question with no date is about the latest day.
  show me the close of IBM for the last 10 days;
  what was IBM's max drawdown in 1990?
  how many days did IBM fall more than 3% in 1990?
  list the 3 worst days of IBM;
  which stocks are within 20% of their 52 week high, sorted by 6 month return?
)"},
    {"series", R"(A series is a property of a symbol. A bare symbol is its close.
  select high of ibm - low of ibm as spread, ibm 1 week ago, weekly close of ibm;
An aggregate has a window of days, weeks, months, quarters or years. It may be
average, sum, min, max, median, product, first, last, move, pcmove, stdev, stdevp,
zscore, wma, ema, rsi, atr, return, annual_return, volatility, sharpe, max_drawdown,
rank, percentile, slope, r_squared, skew, kurtosis, days_since_max, correlation,
covariance or beta of one series with another, and count, share or longest_streak
of a condition.
  select the 14 day rsi of ibm, the 3 month correlation of ibm with sp500;
  select log(ibm), if ibm is up then 1 else 0, days since (ibm is down);
)"},
    {"periods", R"(An aggregate with a period, and no window, gives one figure. A period is such as
in 1990, in "Q4 1990", since 1990, from one date to another, year to date, over the
last 5 years or over all days. "by year" or "by month" gives a figure for each.
  select the return of ibm in 1990, the volatility of ibm in 1990;
  select the annual_return of ibm since 1990, the sharpe of ibm since 1990;
  select the max_drawdown of ibm over all days by year;
  select the first of close of ibm in 1990, the last of close of ibm in 1990;
  select the share of (ibm is up) in 1990, the longest_streak of (ibm is up) in 1990;
)"},
    {"conditions", R"(Join conditions with "and", "or", "not" and parentheses.
  select ibm when ibm > the 50 day max of ibm 1 day ago and volume of ibm > 0;
  select ibm when ibm is down more than 5% over 1 week;
  select ibm when ibm crosses below the 200 day average of ibm;
  select ibm when held from (ibm is up) until (ibm is down more than 2%);
)"},
    {"dates", R"(Put a date of more than one word in quotes.
  select ibm when date is from 1990-01-02 to "March 1990";
  select ibm when date is after 1/2/90 and before "three weeks ago";
  select ibm when date is on friday or date is the last day of the month;
  select ibm when date is latest or date is in the last 3 months;
)"},
    {"stocks", R"(With "for each stock", a bare property is the current stock's. After it may come
"in" and a group, "portfolio" and a name, or symbols in parentheses.
  for each stock select close when date is latest top 10 by pcmove of close;
  for each stock in (ibm, sp500) select the rank of the 1 month pcmove of close;
  select the count of (close is up) across stocks;
)"},
    {"order", R"(Rows come by symbol and date, unless there is an "order by" or a "top". "limit"
keeps the first rows of all, and "top" or "bottom" the best of each date.
  for each stock select close when date is latest order by close desc limit 5;
  for each stock select the return of stock in 1990 as gain order by gain desc;
  select ret of ibm as loss order by loss limit 3;
)"},
    {"studies", R"(A repeat gives the days around each event, and "summarize" gives statistics.
  select ibm repeated from previous 2 days to next 5 days when ibm is up;
  summarize the pcmove of ibm since the event repeated for 10 days when ibm is down;
  for each stock summarize the next 1 day pcmove of close by weekday;
)"},
    {"indicators", R"(An indicator has its usual window unless it is given one.
  select adx of ibm, the 10 day cci of ibm, the 30 day kama of close of ibm, sar of ibm;
  for each stock select close when close > supertrend and mfi > 50;
  send SELECT name, help FROM mimsy.indicators;
)"},
    {"factors", R"("analyze" says how well a series ranks the returns that follow it.
  for each stock analyze the 6 month return of stock over 1, 5 and 21 days by quintile;
  for each stock select the zscore of ret across stocks, ret neutral to log(close) when date is latest;
  for each stock correlate ret when date is in the last 1 year;
)"},
    {"backtests",
     R"(A backtest names what it trades, and then has clauses in any order. Orders fill at
the next open. Afterwards, "trades" lists its trades, and "orders" tomorrow's.
  backtest ibm buy when close > the 200 day average, sell when close < the 200 day average, costs 10 bp;
  backtest for each stock buy when rsi < 30, stop loss 5%, sell after 10 days, at most 5 positions;
  backtest for each stock hold the top 5 by the 6 month return, rebalanced monthly;
  backtest ibm buy when close > the n day average, trailing stop 5%, for n from 20 to 100 by 20;
  trades;
  orders;
)"},
    {"ledgers", R"(A portfolio may have a ledger, from commands or from "mimsy load".
  create ira;
  deposit 10000 on 1990-01-02 in ira;
  buy 100 ibm at 57.5 on 1990-01-03 fee 5 in ira;
  select value of ira, cash of ira, shares of ibm in portfolio ira when date is latest;
  send TABLE mimsy.ledger;
)"},
    {"graphs", R"("graph" draws here, or with "save as" writes an SVG file.
  graph ibm, bollinger_lower of ibm, volume of ibm when date is in the last 1 year;
  graph pcmove of ibm since the event repeated for 20 days when ibm is down save as "dips";
)"},
    {"saving", R"(What you make stays in the database. Add "replacing" to make it again.
  create mine (ibm 100 98.5, sp500 -10 330);
  define spread as high - low;
  select portfolio value of mine, spread of ibm save as "result";
  watch "highs" as for each stock select close when close >= the max of close;
  send SELECT * FROM mimsy.poll('highs');
  drop result;
In a shell, "mimsy watch highs" polls after each load, and prints each change.
)"},
    {"files", R"(In a shell, "mimsy load FILE_OR_FOLDER" loads prices, splits, dividends, lists of
companies, fundamentals, exchange rates or a broker's trades. It tells which from
the header, and "mimsy load --help" lists its options. Each column of numbers is
then a property. Fundamentals also take "eps 4 periods ago" and "the trailing 4
quarter sum of eps". With rates and currencies, "in usd" converts any amount.
This lists the properties:
  send TABLE mimsy.properties;
)"},
}};

}  // namespace

std::string help_on(std::string_view topic) {
  for (const auto& [name, text] : kTopics) {
    if (!topic.empty() && name.starts_with(topic)) return std::string(text);
  }
  return (topic.empty() ? "" : "There is no such topic.\n\n") + std::string(kOverview);
}

}  // namespace mimsy::client
