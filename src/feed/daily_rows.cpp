// Reduces the rows that a file has for one symbol and day, duplicates or intraday bars, to one row.
#include "mimsy/feed/daily_rows.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using packing::Rows;

bool agree(const Rows& rows, size_t a, size_t b) {
  return std::ranges::equal(rows.words(a).subspan(1), rows.words(b).subspan(1));
}

// Merges one day's rows into `kept` and counts their dividends. Gives nothing if two splits differ.
std::optional<size_t> add_up(const Rows& rows, size_t first, size_t end, size_t dividend,
                             Rows& kept) {
  std::vector<double> numbers(kept.columns(), NAN);
  std::set<std::optional<packing::Cell>> seen;
  size_t count = 0;
  for (size_t row = first; row < end; ++row) {
    if (!seen.insert(rows.cell(row, kept.columns())).second) continue;
    for (size_t column = 0; column < numbers.size(); ++column) {
      const double number = rows.number(row, column);
      double& total = numbers[column];
      if (std::isnan(number)) continue;
      if (column != dividend && !std::isnan(total) && total != number) return {};
      count += column == dividend ? 1 : 0;
      total = column == dividend && !std::isnan(total) ? total + number : number;
    }
  }
  const size_t row = kept.add(rows.day(first), rows.tag(first));
  for (size_t column = 0; column < numbers.size(); ++column) {
    if (std::isfinite(numbers[column]))
      kept.set(row, column, std::bit_cast<packing::Cell>(numbers[column]));
  }
  return count;
}

// If the stock's last day is on two adjacent lines, picks the one at the very end of the file, or
// at the very start if the file runs from new to old.
std::optional<size_t> final_row(const Rows& rows, size_t first, size_t end) {
  if (first == 0 || end != rows.size() || end - first != 2 ||
      rows.tag(first) + 1 != rows.tag(first + 1))
    return {};
  return rows.tag(first) > rows.tag(first - 1) ? first + 1 : first;
}

}  // namespace

Rows without_duplicates(const Stock& stock, size_t columns, const DuplicateRules& rules,
                        BadRows& bad_rows, std::vector<std::string>& notes) {
  const std::string& symbol = stock.symbol;
  const Rows& rows = stock.rows;
  Rows kept(columns);
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    std::optional<size_t> other;
    for (end = first + 1; end < rows.size() && rows.day(end) == rows.day(first); ++end) {
      if (!other && !agree(rows, first, end)) other = end;
    }
    const auto day = [&] { return format_day(rows.day(first)); };
    if (rules.dividend) {
      const std::optional<size_t> count = add_up(rows, first, end, *rules.dividend, kept);
      if (count > 1U) {
        notes.push_back(
            fmt::format("{} has {} dividends on {}, which are added up", symbol, *count, day()));
      }
      if (count) continue;
    } else if (!other) {
      kept.append(rows.words(first));
    } else if (const auto row =
                   rules.last_day_may_come_twice ? final_row(rows, first, end) : std::nullopt) {
      notes.push_back(
          fmt::format("its last day, {}, comes twice, and line {} is kept", day(), rows.tag(*row)));
      kept.append(rows.words(*row));
      continue;
    }
    for (size_t row = first; other && row < end; ++row) {
      bad_rows.add(rows.tag(row), fmt::format("{} has other values for {} on line {}", symbol,
                                              day(), rows.tag(row < *other ? *other : first)));
    }
  }
  return kept;
}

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
  if (held.seconds.empty()) held.seconds.insert(held.first_second);
  const bool is_repeated = !held.seconds.insert(second).second;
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
