// The definitions of the indicators that are built in. Those that TA-Lib has follow it.
#include "mimsy/language/indicators.h"

#include <algorithm>
#include <array>

#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// clang-format off
constexpr auto kIndicators = std::to_array<Indicator>({
  {"typical_price", "(high + low + close) / 3", "the mean of the high, the low and the close"},
  {"true_range", "the 1 day atr of stock", "the day's range, widened to the previous close"},
  {"roc", "(x = close, n = 10) as the n day pcmove of x", "the rate of change, in percent"},

  {"stochastic", "(n = 14) as 100 * ((close - donchian_lower(n)) / (donchian_upper(n) - donchian_lower(n)))",
   "the fast %K: where the close lies in the range of n days, from 0 to 100"},
  {"stochastic_signal", "(n = 14, d = 3) as the d day average of stochastic(n)", "the fast %D"},
  {"slow_stochastic", "(n = 14, k = 3) as stochastic_signal(n, k)", "the slow %K"},
  {"slow_stochastic_signal", "(n = 14, k = 3, d = 3) as the d day average of slow_stochastic(n, k)", "the slow %D"},
  {"williams_r", "(n = 14) as -100 * ((donchian_upper(n) - close) / (donchian_upper(n) - donchian_lower(n)))",
   "Williams %R, from -100 to 0"},

  {"plus_dm", "if the move of high > max(0 - the move of low, 0) then the move of high else 0",
   "the rise of the high, if that is more than the fall of the low"},
  {"minus_dm", "if 0 - the move of low > max(the move of high, 0) then 0 - the move of low else 0",
   "the fall of the low, if that is more than the rise of the high"},
  {"plus_di", "(n = 14) as 100 * the n day smma of plus_dm / the n day atr of stock", "the rising line of the ADX"},
  {"minus_di", "(n = 14) as 100 * the n day smma of minus_dm / the n day atr of stock", "the falling line of the ADX"},
  {"adx", "(n = 14) as 100 * the n day smma of (abs(the n day smma of plus_dm - the n day smma of minus_dm)"
          " / (the n day smma of plus_dm + the n day smma of minus_dm))",
   "Wilder's average directional index: the strength of a trend, from 0 to 100"},

  {"cci", "(n = 20) as (typical_price - the n day average of typical_price) / (0.015 * the n day mean_deviation of typical_price)",
   "the commodity channel index"},
  {"mfi", "(n = 14) as 50 + 50 * (the n day sum of (sign(the move of typical_price) * (typical_price * volume))"
          " / the n day sum of abs(sign(the move of typical_price) * (typical_price * volume)))",
   "the money flow index, from 0 to 100"},
  {"obv", "obv 1 day ago + sign(the move of close) * volume starting at volume 1 day ago",
   "on-balance volume, from the first day's volume"},
  {"vwap", "(n = 20) as the n day sum of (typical_price * volume) / the n day sum of volume",
   "the typical price of n days, weighted by volume"},

  {"aroon_up", "(n = 25) as 100 * (n - the (n + 1) day days_since_max of high) / n", "how recent the highest high is, from 0 to 100"},
  {"aroon_down", "(n = 25) as 100 * (n - the (n + 1) day days_since_min of low) / n", "how recent the lowest low is, from 0 to 100"},
  {"aroon", "(n = 25) as 100 * (the (n + 1) day days_since_min of low - the (n + 1) day days_since_max of high) / n",
   "the Aroon oscillator: aroon_up less aroon_down"},

  {"sar", "(step = 0.02, most = 0.2) as parabolic_stop(high, low, step, most)", "Wilder's parabolic stop and reverse"},
  {"supertrend", "(n = 10, k = 3) as band_stop((high + low) / 2 + k * the n day atr of stock, (high + low) / 2 - k * the n day atr of stock, close)",
   "a stop k true ranges from the day's middle, which lies below the close in an uptrend"},

  {"donchian_upper", "(n = 20) as the n day max of high", "the highest high of n days, with today's"},
  {"donchian_lower", "(n = 20) as the n day min of low", "the lowest low of n days, with today's"},
  {"donchian", "(n = 20) as (donchian_upper(n) + donchian_lower(n)) / 2", "the middle of the Donchian channel"},
  {"keltner", "(n = 20) as the n day ema of close", "the middle of the Keltner channel"},
  {"keltner_upper", "(n = 20, k = 2, m = 10) as keltner(n) + k * the m day atr of stock", "k true ranges above that"},
  {"keltner_lower", "(n = 20, k = 2, m = 10) as keltner(n) - k * the m day atr of stock", "k true ranges below that"},

  {"ichimoku_conversion", "(n = 9) as donchian(n)", "the conversion line, or tenkan-sen"},
  {"ichimoku_base", "(n = 26) as donchian(n)", "the base line, or kijun-sen"},
  {"ichimoku_span_a", "(n = 26, fast = 9) as ((donchian(fast) + donchian(n)) / 2) n days ago", "the edge of the cloud that is drawn at this day"},
  {"ichimoku_span_b", "(n = 52, lead = 26) as donchian(n) lead days ago", "the cloud's other edge"},

  {"efficiency_ratio", "(x = close, n = 10) as if the n day sum of abs(the move of x) > 0"
                       " then abs(the n day move of x) / the n day sum of abs(the move of x) else 1",
   "the move of n days over the sum of the daily moves, from 0 to 1"},
  {"kama_rate", "(x = close, n = 10, fast = 2, slow = 30) as (efficiency_ratio(x, n) * (2 / (fast + 1) - 2 / (slow + 1)) + 2 / (slow + 1))",
   "the square root of the fraction by which kama moves"},
  {"kama", "(x = close, n = 10, fast = 2, slow = 30) as kama 1 day ago + kama_rate(x, n, fast, slow) * kama_rate(x, n, fast, slow)"
           " * (x - kama 1 day ago) starting at x 1 day ago",
   "Kaufman's adaptive moving average"},
  {"hull", "(x = close, n = 20) as the (floor(sqrt(n))) day wma of (2 * the (floor(n / 2)) day wma of x - the n day wma of x)",
   "Hull's moving average"},

  {"doji", "abs(close - open) <= 0.1 * the 10 day average of (high - low) 1 day ago",
   "a body of at most a tenth of the recent range"},
  {"hammer", "abs(close - open) < the 10 day average of abs(close - open) 1 day ago and min(open, close) - low > abs(close - open)"
             " and high - max(open, close) < 0.1 * the 10 day average of (high - low) 1 day ago"
             " and min(open, close) <= low 1 day ago + 0.2 * the 5 day average of (high - low) 2 days ago",
   "a small body at the top of a long shadow, near or below the previous low"},
  {"bullish_engulfing", "close 1 day ago < open 1 day ago and close >= open 1 day ago and open <= close 1 day ago and close - open > open 1 day ago - close 1 day ago",
   "a rising body that covers a falling one"},
  {"bearish_engulfing", "close 1 day ago >= open 1 day ago and close <= open 1 day ago and open >= close 1 day ago and open - close > close 1 day ago - open 1 day ago",
   "a falling body that covers a rising one"},
  {"engulfing", "bullish_engulfing or bearish_engulfing", "either of those"},
  {"inside_day", "high < high 1 day ago and low > low 1 day ago", "a range within the previous day's"},
  {"outside_day", "high > high 1 day ago and low < low 1 day ago", "a range around the previous day's"},
});
// clang-format on

}  // namespace

std::span<const Indicator> indicators() { return kIndicators; }

const Indicator* find_indicator(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kIndicators, [&](const Indicator& each) { return same_word(each.name, name); });
  return found == kIndicators.end() ? nullptr : found;
}

}  // namespace mimsy::language
