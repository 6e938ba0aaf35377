// Makes daily bars from intraday ones.
#include "mimsy/feed/daily_bars.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "mimsy/text.h"

namespace mimsy::feed {

DailyBars::DailyBars(std::span<const std::string> columns) {
  constexpr std::string_view kSummed =
      "volume tickvol tick_volume real_volume turnover amount trades transactions trade_count "
      "dividend";
  for (std::string_view name : columns) {
    if (name.starts_with("adj_")) name.remove_prefix(4);
    const bool is_summed =
        is_in_list(name, kSummed) || name.starts_with("volume_") || name.ends_with("_volume");
    folds_.push_back(name == "open"   ? Fold::kFirst
                     : name == "high" ? Fold::kHighest
                     : name == "low"  ? Fold::kLowest
                     : is_summed      ? Fold::kSum
                                      : Fold::kLast);
  }
}

std::optional<DailyBars::Bar> DailyBars::add(std::string_view symbol, Bar bar) {
  const auto found = bars_.find(symbol);
  if (found == bars_.end()) {
    bars_.emplace(symbol, std::move(bar));
    return {};
  }
  Bar& held = found->second;
  if (held.day != bar.day) return std::exchange(held, std::move(bar));
  const int second = bar.first_second;
  const bool is_repeated = second == held.first_second || second == held.last_second;
  for (size_t i = 0; i < folds_.size(); ++i) {
    const double number = bar.numbers[i];
    double& total = held.numbers[i];
    if (std::isnan(number)) continue;
    switch (std::isnan(total) ? Fold::kHighest : folds_[i]) {
      case Fold::kFirst: total = second < held.first_second ? number : total; break;
      case Fold::kHighest: total = std::fmax(total, number); break;
      case Fold::kLowest: total = std::fmin(total, number); break;
      case Fold::kSum:
        total = std::clamp(total + (is_repeated ? 0 : number), -DBL_MAX, DBL_MAX);
        break;
      case Fold::kLast: total = second >= held.last_second ? number : total; break;
    }
  }
  held.first_second = std::min(held.first_second, second);
  held.last_second = std::max(held.last_second, second);
  return {};
}

}  // namespace mimsy::feed
