// The text of the command "help". The tests run every indented statement in it.
#include "mimsy/client/help.h"

#include <array>

namespace mimsy::client {
namespace {

constexpr std::string_view kOverview =
    R"(A statement ends with a semicolon. Tab completes a word, and Ctrl-C cancels.
  select close of ibm when ibm crosses above the 30 day average of ibm;
  graph ibm, the 200 day average of ibm when date is in the last 2 years;
  for each stock summarize the next 5 day pcmove of close when close is down;

list             the symbols, saved results and watches
show;            the portfolios
load             reread the names that Tab completes
send SQL;        run SQL
timing [on|off]  show how long each statement takes
history          what you have typed
quit             leave; so does Ctrl-D
help TOPIC       series, conditions, dates, stocks, studies, graphs, saving
)";

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kTopics{{
    {"series", R"(A series is a property of a symbol. A bare symbol is its close.
  select high of ibm - low of ibm as spread, ibm 1 week ago, weekly close of ibm;
An aggregate takes days of the series, or weeks, months, quarters or years:
average, sum, min, max, median, product, count, move, pcmove, stdev, stdevp,
zscore, wma, ema, rsi, atr, and correlation or beta of one series with another.
  select the 14 day rsi of ibm, the 3 month correlation of ibm with sp500;
  select log(ibm), if ibm is up then 1 else 0, days since (ibm is down);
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
    {"studies", R"(A repeat gives the days around each event, and "summarize" gives statistics.
  select ibm repeated from previous 2 days to next 5 days when ibm is up;
  summarize the pcmove of ibm since the event repeated for 10 days when ibm is down;
  for each stock summarize the next 1 day pcmove of close by weekday;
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
