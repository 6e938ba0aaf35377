// What becomes of a file's rows that have the same symbol and day.
#include "mimsy/feed/repeats.h"

#include <cmath>
#include <set>

namespace mimsy::feed {
namespace {

using packing::Rows;

bool agree(const Rows& rows, size_t a, size_t b) {
  return std::ranges::equal(rows.words(a).subspan(1), rows.words(b).subspan(1));
}

// Gives how many dividends there were. Nothing if two splits disagree.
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

// Of a last day that ends the file twice, or starts it, the row at the very end.
std::optional<size_t> final_row(const Rows& rows, size_t first, size_t end) {
  if (first == 0 || end != rows.size() || end - first != 2 ||
      rows.tag(first) + 1 != rows.tag(first + 1))
    return {};
  return rows.tag(first) > rows.tag(first - 1) ? first + 1 : first;
}

}  // namespace

Rows without_repeats(const Stock& stock, size_t columns, const RepeatRules& rules,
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

}  // namespace mimsy::feed
