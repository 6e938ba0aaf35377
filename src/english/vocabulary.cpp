// The tables of a trader's words.
#include "mimsy/english/vocabulary.h"

#include "mimsy/text.h"

namespace mimsy::english {
namespace {

using enum Sort;
using enum Reach;
using enum Sense;

// clang-format off
constexpr auto kMeasures = std::to_array<Measure>({
  {"close price/value/level?|price|stock/share price|settlement price|finish", "{close}", kPrice},
  {"open price?", "{open}", kPrice},
  {"high price?|intraday/session high", "{high}", kPrice},
  {"low price?|intraday/session low", "{low}", kPrice},
  {"volume traded?|trading/share/traded volume|share traded|number of share traded", "{volume}", kVolume},
  {"adj/adjusted close price?", "{adjusted}", kPrice},
  {"dollar volume/turnover/value traded?|value traded|traded value|notional volume/traded?", "{close} * {volume}", kVolume},
  {"range|trading/intraday/price range|high - low range/spread|high to low range", "{high} - {low}", kPriceChange},
  {"true range", "max({high}, {close} 1 day ago) - min({low}, {close} 1 day ago)", kPriceChange},
  {"typical price", "({high} + {low} + {close}) / 3", kPrice},
  {"midpoint|mid price?|midprice", "({high} + {low}) / 2", kPrice},
  {"classic? pivot point?", "({high} + {low} + {close}) / 3", kPrice},
  {"cap|market cap/capitalization/capitalisation/value", "{cap}", kOther},
  {"gap up? size?|open/overnight gap up?|overnight return", "{open} / {close} 1 day ago - 1", kFraction},
  {"gap down", "{open} / {close} 1 day ago - 1", kFraction, kDay, "", 0, kLoss},
  {"intraday return/gain|open to close return/gain", "{close} / {open} - 1", kFraction},

  {"sma|ma|dma|simple? moving/rolling/mov average/avg/mean|moving avg", "the {w}average of {1}", kPrice, kWindow, "{close}"},
  {"ema|exponential/exp moving? average/avg/ma", "the {w}ema of {1}", kPrice, kWindow, "{close}"},
  {"wma|weighted moving average", "the {w}wma of {1}", kPrice, kWindow, "{close}"},
  {"rsi reading/value?|relative strength index", "the {w}rsi of {1}", kOther, kWindow, "{close}", 14},
  {"atr|average true range", "the {w}atr of {stock}", kPriceChange, kWindow, "", 14},
  {"macd line?", "the 12 day ema of {1} - the 26 day ema of {1}", kOther, kDay, "{close}"},
  {"macd? signal line?", "the 9 day ema of (the 12 day ema of {1} - the 26 day ema of {1})", kOther, kDay, "{close}"},
  {"macd? histogram/hist", "the 12 day ema of {1} - the 26 day ema of {1} - the 9 day ema of (the 12 day ema of {1} - the 26 day ema of {1})", kOther, kDay, "{close}"},
  {"upper/top bollinger? band|upper bollinger/bb|bollinger upper band?", "the {w}average of {1} + 2 * the {w}stdevp of {1}", kPrice, kWindow, "{close}", 20},
  {"lower/bottom bollinger? band|lower bollinger/bb|bollinger lower band?", "the {w}average of {1} - 2 * the {w}stdevp of {1}", kPrice, kWindow, "{close}", 20},
  {"middle/mid bollinger? band|middle bollinger", "the {w}average of {1}", kPrice, kWindow, "{close}", 20},
  {"bollinger? bandwidth|bollinger? band width", "4 * the {w}stdevp of {1} / the {w}average of {1}", kOther, kWindow, "{close}", 20},
  {"bollinger? %/percent b", "({1} - the {w}average of {1}) / (4 * the {w}stdevp of {1}) + 0.5", kOther, kWindow, "{close}", 20},
  {"fast? stochastic/stoch oscillator?|fast? stochastic/stoch? % k", "the {w}stochastic of {stock}", kOther, kWindow, "", 14},
  {"fast? stochastic/stoch? % d", "the {w}stochastic_signal of {stock}", kOther, kWindow, "", 14},
  {"slow stochastic/stoch oscillator?|slow stochastic/stoch? % k", "the {w}slow_stochastic of {stock}", kOther, kWindow, "", 14},
  {"slow stochastic/stoch? % d", "the {w}slow_stochastic_signal of {stock}", kOther, kWindow, "", 14},
  {"williams %/percent? r", "the {w}williams_r of {stock}", kOther, kWindow, "", 14},
  {"adx|average directional index", "the {w}adx of {stock}", kOther, kWindow, "", 14},
  {"+/plus di|di +", "the {w}plus_di of {stock}", kOther, kWindow, "", 14},
  {"minus di", "the {w}minus_di of {stock}", kOther, kWindow, "", 14},
  {"cci|commodity channel index", "the {w}cci of {stock}", kOther, kWindow, "", 20},
  {"mfi|money flow index", "the {w}mfi of {stock}", kOther, kWindow, "", 14},
  {"obv|on balance volume", "obv of {stock}", kVolume},
  {"aroon oscillator?", "the {w}aroon of {stock}", kOther, kWindow, "", 25},
  {"aroon up", "the {w}aroon_up of {stock}", kOther, kWindow, "", 25},
  {"aroon down", "the {w}aroon_down of {stock}", kOther, kWindow, "", 25},
  {"parabolic? sar", "sar of {stock}", kPrice},
  {"supertrend", "the {w}supertrend of {stock}", kPrice, kWindow, "", 10},
  {"upper donchian channel/band?", "the {w}donchian_upper of {stock}", kPrice, kWindow, "", 20},
  {"lower donchian channel/band?", "the {w}donchian_lower of {stock}", kPrice, kWindow, "", 20},
  {"upper keltner channel/band?", "the {w}keltner_upper of {stock}", kPrice, kWindow, "", 20},
  {"lower keltner channel/band?", "the {w}keltner_lower of {stock}", kPrice, kWindow, "", 20},
  {"kama|kaufman? adaptive moving average", "the {w}kama of {1}", kPrice, kWindow, "{close}", 10},
  {"hma|hull ma/average?|hull moving average", "the {w}hull of {1}", kPrice, kWindow, "{close}", 20},
  {"skew/skewness", "the {w}skew of {1}{p}", kOther, kNeedsPeriod, "{ret}"},
  {"excess? kurtosis", "the {w}kurtosis of {1}{p}", kOther, kNeedsPeriod, "{ret}"},
  {"zscore|z score", "the {w}zscore of {1}{p}", kOther, kNeedsPeriod, "{close}"},
  {"relative volume|rvol", "{volume} / the {w}average of {volume}", kOther, kWindow},
  {"roc|rate of change|momentum", "the {w}pcmove of {1}", kPercentage, kWindow, "{close}"},

  {"return|performance|total/cumulative/stock return", "the {w}return of {1}{p}", kFraction, kChange, "{stock}"},
  {"percent/percentage/pct/% return", "100 * the {w}return of {1}{p}", kPercentage, kChange, "{stock}"},
  {"log return", "log(1 + the {w}return of {1}{p})", kFraction, kChange, "{stock}"},
  {"pcmove|percent/percentage/pct/%? price? gain/rise/increase/rally/jump/advance/appreciation|percent/percentage/pct/% price? change/move/chg|price return/performance", "the {w}pcmove of {1}{p}", kPercentage, kChange, "{close}"},
  {"percent/percentage/pct/%? price? loss/drop/fall/decline/decrease/selloff/plunge", "the {w}pcmove of {1}{p}", kPercentage, kChange, "{close}", 0, kLoss},
  {"move|net/price/point/dollar? change|point/dollar move/gain", "the {w}move of {1}{p}", kPriceChange, kChange, "{close}"},
  {"point/dollar loss/drop/fall/decline", "the {w}move of {1}{p}", kPriceChange, kChange, "{close}", 0, kLoss},
  {"cagr|annual_return|annualized total? return/growth/gain|compound annual/annualized growth/return rate?", "the {w}annual_return of {1}{p}", kFraction, kAllDays, "{stock}"},
  {"volatility|annualized/annual? realized/historical/historic? volatility/vol|hv", "the {w}volatility of {1}{p}", kFraction, kNeedsPeriod, "{stock}", 0, kRisk},
  {"sharpe ratio?|annualized sharpe ratio?", "the {w}sharpe of {1}{p}", kOther, kNeedsPeriod, "{stock}"},
  {"sortino ratio?", "sqrt(252) * the {w}average of {ret}{p} / sqrt(the {w}average of (min({ret}, 0) ^ 2){p})", kOther, kNeedsPeriod},
  {"calmar ratio?", "the {w}annual_return of {1}{p} / the {w}max_drawdown of {1}{p}", kOther, kNeedsPeriod, "{stock}"},
  {"drawdown|max/maximum? peak to trough drawdown/decline/loss/drop/fall|max/maximum drawdown/dd|mdd|max_drawdown", "the {w}max_drawdown of {1}{p}", kFraction, kAllDays, "{stock}", 0, kRisk},
  {"beta", "the {w}beta of {1} with {2}{p}", kOther, kNeedsPeriod, "{stock}"},
  {"correlation coefficient?|corr|return correlation|correlated", "the {w}correlation of {1} with {2}{p}", kOther, kNeedsPeriod, "{stock}"},
  {"excess/relative/active return|outperformance", "the {w}return of {1}{p} - the {w}return of {2}{p}", kFraction, kChange, "{stock}"},
  {"tracking error", "the {w}volatility of (the 1 day return of {1} - the 1 day return of {2}){p}", kFraction, kNeedsPeriod, "{stock}", 0, kRisk},
  {"information ratio", "the {w}sharpe of (the 1 day return of {1} - the 1 day return of {2}){p}", kOther, kNeedsPeriod, "{stock}"},
  {"adv", "the {w}average of {volume}{p}", kVolume, kNeedsPeriod},
  {"volume weighted average? close", "the {w}sum of ({close} * {volume}){p} / the {w}sum of {volume}{p}", kPrice, kNeedsPeriod},
  {"vwap|volume weighted average? price", "the {w}sum of (typical_price{of} * {volume}){p} / the {w}sum of {volume}{p}", kPrice, kNeedsPeriod},
  {"hit/win rate/ratio", "the {w}share of ({close} is up){p}", kFraction, kAllDays},
});

constexpr auto kFolds = std::to_array<Fold>({
  {"average|avg|mean", "average", kNeedsPeriod},
  {"median", "median", kNeedsPeriod},
  {"total|sum|cumulative|combined|aggregate", "sum", kAllDays},
  {"stdev|stddev samp?|std dev/deviation?|sample? standard deviation", "stdev", kNeedsPeriod},
  {"stdevp|stddev pop|population standard deviation", "stdevp", kNeedsPeriod},
  {"product", "product", kAllDays},
});

using enum Superlative::Means;
constexpr auto kSuperlatives = std::to_array<Superlative>({
  {"highest|max|maximum|most|peak|top|heaviest|widest", kHighest},
  {"lowest|min|minimum|least|fewest|bottom|lightest|narrowest|tightest", kLowest},
  {"biggest|largest|greatest|deepest|steepest|sharpest", kBiggest},
  {"smallest|shallowest|mildest", kSmallest},
  {"best|strongest", kBest},
  {"worst|weakest", kWorst},
});

constexpr auto kRankings = std::to_array<Ranking>({
  {"best/better/top/strongest perform/performer|do/perform/return best/better/most|hold up best/better", "return", true},
  {"worst/bottom/weakest perform/performer|biggest/worst? laggard|do/perform/return worst/worse/least", "return", false},
  {"biggest/top/best/largest? gainer/winner/advancer|rise/gain/rally/up/jump/climb most|go up most", "pcmove", true},
  {"biggest/top/worst/largest? loser/decliner|fall/drop/lose/down/decline most|go down most|get? be? hit hardest", "pcmove", false},
  {"most/more volatile|riskiest", "volatility", true},
  {"least/less volatile|calmest|steadiest", "volatility", false},
  {"most/more active/traded/liquid|most heavily/actively traded|busiest|trade most share/volume?", "volume", true},
  {"least/less active/traded/liquid|quietest|trade least/fewest share/volume?", "volume", false},
  {"most overbought|most overbought on/by rsi", "rsi", true},
  {"most oversold", "rsi", false},
  {"most expensive|highest priced|priciest", "close", true},
  {"cheapest|least expensive|lowest priced", "close", false},
});

constexpr auto kEvents = std::to_array<Event>({
  {"golden cross/crossover", "the 50 day average of {close} crosses above the 200 day average of {close}"},
  {"death cross/crossover", "the 50 day average of {close} crosses below the 200 day average of {close}"},
  {"bullish macd signal? line? cross/crossover|macd bullish/buy cross/crossover/signal", "{macd} crosses above {macd_signal}"},
  {"bearish macd signal? line? cross/crossover|macd bearish/sell cross/crossover/signal", "{macd} crosses below {macd_signal}"},
  {"inside day/bar/candle", "{high} < {high} 1 day ago and {low} > {low} 1 day ago"},
  {"outside day/bar/candle", "{high} > {high} 1 day ago and {low} < {low} 1 day ago"},
  {"bullish engulfing candle/pattern/day/bar?", "{close} 1 day ago < {open} 1 day ago and {close} > {open} and {open} <= {close} 1 day ago and {close} >= {open} 1 day ago"},
  {"bearish engulfing candle/pattern/day/bar?", "{close} 1 day ago > {open} 1 day ago and {close} < {open} and {open} >= {close} 1 day ago and {close} <= {open} 1 day ago"},
  {"green/white/bullish candle/bar", "{close} > {open}"},
  {"red/black/bearish candle/bar", "{close} < {open}"},
  {"nr 7 day/bar?", "{high} - {low} < the 6 day min of ({high} - {low}) 1 day ago"},
  {"oversold", "the 14 day rsi of {close} < 30"},
  {"overbought", "the 14 day rsi of {close} > 70"},
  {"higher/up close", "{close} is up"},
  {"lower/down close", "{close} is down"},
  {"higher high", "{high} is up"},
  {"lower high", "{high} is down"},
  {"higher low", "{low} is up"},
  {"lower low", "{low} is down"},
  {"unchanged|flat", "{close} = {close} 1 day ago"},
});

constexpr auto kRelations = std::to_array<Relation>({
  {">|above|over|exceed|north of|in excess of|more/greater/higher/bigger/larger/deeper/better than", ">"},
  {"<|below|under|beneath|south of|less/lower/smaller/fewer/worse/cheaper than", "<"},
  {">=|at least|at or above/over|no less/lower than|greater than or equal to", ">="},
  {"<=|at most|at or below/under|no more/higher than|less than or equal to", "<="},
  {"= =?|equal to?|exactly|same as", "="},
  {"!=|<>", "!="},
});

constexpr auto kMovements = std::to_array<Movement>({
  {"up|higher|rise|gain|rally|jump|climb|advance|increase|surge|soar|pop|spike|appreciate|grow|bounce|rebound|green|go/move up/higher|in green", 1, "pcmove"},
  {"down|lower|fall|drop|lose|decline|decrease|plunge|tumble|sink|slide|crash|tank|dip|red|sell off|go/move down/lower|in red", -1, "pcmove"},
  {"move|change|swing|up or down|move up or down|rise or fall|gain or lose", 0, "pcmove"},
  {"gap up/higher", 1, "gap"},
  {"gap down/lower", -1, "gap"},
  {"gap|gap up or down", 0, "gap"},
  {"make money", 1, "return"},
  {"lose money", -1, "return"},
  {"beat|outperform|do/perform better than", 1, "excess"},
  {"lag|underperform|trail|do/perform worse than", -1, "excess"},
});

constexpr auto kFormulas = std::to_array<Formula>({
  {"abs (", "e )", "abs({1})"},
  {"absolute value? of?", "x", "abs({1})"},
  {"log/ln (", "e )", "log({1})"},
  {"exp (", "e )", "exp({1})"},
  {"sqrt (", "e )", "sqrt({1})"},
  {"greatest (", "e , e )", "max({1}, {2})"},
  {"least (", "e , e )", "min({1}, {2})"},
  {"ratio of", "x to x", "{1} / {2}"},
  {"difference/spread between", "x and x", "{1} - {2}"},
  {"raw/unadjusted", "x", "raw {1}"},
  {"last known", "x", "the last known {1}"},
  {"rank of", "x", "the rank of {1}"},
  {"percentile of", "x", "the percentile of {1}"},
  {"decile of", "x", "the decile of {1}"},
  {"if", "c then e else e", "if {1} then {2} else {3}"},
  {"case when", "c then e else e end", "if {1} then {2} else {3}"},
  {"days/bars until (", "c )", "days until ({1})"},
  {"held from (", "c ) until ( c )", "held from ({1}) until ({2})", true},
  {"first day after (", "c )", "the first day after ({1})", true},
  {"first day on or after (", "c )", "the first day on or after ({1})", true},
});

constexpr auto kMeasureSets = std::to_array<MeasureSet>({
  {"candle/candlestick|ohlc bar/price?", "open high low close"},
  {"ohlcv bar?", "open high low close volume"},
  {"bollinger band", "upper middle lower"},
});

constexpr auto kRefusals = std::to_array<Refusal>({
  {"alpha|var|value at risk|treynor|variance",
   "It is not built in. You can give it a formula with \"define\"."},
  {"shooting star|breakout|uptrend|downtrend|trend|support|resistance|squeeze|pullback|fibonacci|bear/bull market|risk adjusted",
   "People mean different things by it. Say which prices to compare, or give it a formula with \"define\"."},
  {"pe|eps|earnings|revenue|yield|book value|short interest|implied",
   "No source has a column of that name."},
  {"near|close to|approaching", "Say how near, as in \"within 2% of\"."},
  {"by sector/industry", "Write \"for each stock summarize ... by sector\", and run it with mimsy.summary() or the client."},
  {"bollinger band?|bb", "Write \"upper band\", \"lower band\" or \"middle band\"."},
});
// clang-format on

}  // namespace

bool Superlative::is_highest(Sense sense) const {
  switch (means) {
    case kHighest:
    case kBiggest: return sense != kLoss;
    case kLowest:
    case kSmallest: return sense == kLoss;
    case kBest: return sense != kRisk;
    default: return sense == kRisk;
  }
}

std::span<const Measure> measures() { return kMeasures; }
std::span<const MeasureSet> measure_sets() { return kMeasureSets; }
std::span<const Fold> folds() { return kFolds; }
std::span<const Superlative> superlatives() { return kSuperlatives; }
std::span<const Ranking> rankings() { return kRankings; }
std::span<const Event> events() { return kEvents; }
std::span<const Relation> relations() { return kRelations; }
std::span<const Movement> movements() { return kMovements; }
const Movement& upward() { return *std::ranges::find(kMovements, 1, &Movement::direction); }
const Movement& downward() { return *std::ranges::find(kMovements, -1, &Movement::direction); }
std::span<const Formula> formulas() { return kFormulas; }
std::span<const Refusal> refusals() { return kRefusals; }

const Measure& measure_named(std::string_view word) {
  return *std::ranges::find_if(kMeasures, [&](const Measure& measure) {
    const std::string_view text = measure.words.text();
    return text.starts_with(word) && text.substr(0, text.find_first_of(" /|")) == word;
  });
}

}  // namespace mimsy::english
