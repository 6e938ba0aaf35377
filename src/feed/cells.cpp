// Numbers and dates as files write them.
#include "mimsy/feed/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using namespace std::string_view_literals;

template <size_t size>
bool strip_prefix(std::string_view& text, const std::array<std::string_view, size>& prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate predicate) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, predicate));
  text.remove_prefix(taken.size());
  return taken;
}

constexpr std::array kCurrencies{"$"sv, "€"sv, "£"sv, "¥"sv, "₹"sv};
constexpr std::array kMinusSigns{"-"sv, "\u2212"sv};

std::optional<double> read_decorated(std::string_view cell, DecimalMark mark) {
  const bool point = mark == DecimalMark::kPoint;
  const std::array group_marks{point ? ","sv : "."sv, " "sv, "'"sv, "\u00a0"sv, "\u202f"sv};
  bool negative = strip_prefix(cell, kMinusSigns);
  if (!negative && cell.starts_with('+')) cell.remove_prefix(1);
  if (strip_prefix(cell, kCurrencies)) {
    cell = trim(cell);
    negative = negative || strip_prefix(cell, kMinusSigns);
  }

  std::string plain(take_while(cell, is_digit));
  const bool may_group = !plain.empty() && plain.size() <= 3 && plain.front() != '0';
  for (std::string_view rest = cell; may_group && strip_prefix(rest, group_marks); cell = rest) {
    const std::string_view group = take_while(rest, is_digit);
    if (group.size() != 3) break;
    plain += group;
  }
  if (cell.starts_with(point ? '.' : ',')) {
    cell.remove_prefix(1);
    (plain += '.') += take_while(cell, is_digit);
  }
  if (cell.starts_with('e') || cell.starts_with('E')) {
    plain +=
        take_while(cell, [](char c) { return is_digit(c) || "eE+-"sv.find(c) != "eE+-"sv.npos; });
  }
  if (strip_prefix(cell, std::array{" "sv, "\u00a0"sv, ""sv})) strip_prefix(cell, kCurrencies);
  const std::optional<double> number = cell.empty() ? parse_double(plain) : std::nullopt;
  if (!number) return {};
  return negative ? -*number : *number;
}

bool is_time(std::string_view text) {
  if (!text.starts_with('T') && !text.starts_with(' ')) return false;
  text = trim(text.substr(1));
  if (take_while(text, is_digit).empty() || !text.starts_with(':')) return false;
  return std::ranges::all_of(text, [](char c) {
    return is_digit(c) || is_letter(c) || ":.+- "sv.find(c) != std::string_view::npos;
  });
}

// A number, or a month's name.
struct DatePart {
  int value = 0;
  size_t digits = 0;
};

std::optional<DatePart> take_date_part(std::string_view& text) {
  const std::string_view digits = take_while(text, is_digit);
  if (digits.empty()) {
    const std::optional<int> month = month_named(take_while(text, is_letter));
    return month ? std::optional(DatePart{*month, 0}) : std::nullopt;
  }
  if (digits.size() > 8) return {};
  DatePart part{0, digits.size()};
  for (const char digit : digits) part.value = part.value * 10 + (digit - '0');
  return part;
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array kSpellings{"null"sv, "na"sv, "n/a"sv, "#n/a"sv, "nan"sv,
                                  "none"sv, "."sv,  "-"sv,   "--"sv,   "\\N"sv};
  return cell.empty() ||
         std::ranges::any_of(kSpellings, [&](auto spelling) { return same_word(cell, spelling); });
}

std::optional<double> read_number(std::string_view cell, DecimalMark mark) {
  std::optional<double> number = mark == DecimalMark::kPoint ? parse_double(cell) : std::nullopt;
  if (!number) number = read_decorated(cell, mark);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<Day> read_date(std::string_view cell, DateOrder order, int last_year) {
  if (const std::optional<Day> day = parse_iso_day(cell)) return day;
  std::array<DatePart, 3> parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) take_while(cell, [](char c) { return "-/., "sv.find(c) != std::string_view::npos; });
    const std::optional<DatePart> part = take_date_part(cell);
    if (!part) return {};
    parts[i] = *part;
    if (i == 0 && part->digits == 8) {
      parts = {{{part->value / 10000, 4}, {part->value / 100 % 100, 2}, {part->value % 100, 2}}};
      break;
    }
  }
  if (!cell.empty() && !is_time(cell)) return {};

  const auto [first, second, third] = parts;
  if (third.digits == 0 || (first.digits == 0 && second.digits == 0)) return {};
  if (first.digits == 4) return make_day(first.value, second.value, third.value);
  if (third.digits != 2 && third.digits != 4) return {};
  const int year = third.digits == 2 ? full_year(third.value, last_year) : third.value;
  const bool day_first = second.digits == 0 || (first.digits != 0 && order == DateOrder::kDayFirst);
  return day_first ? make_day(year, second.value, first.value)
                   : make_day(year, first.value, second.value);
}

}  // namespace mimsy::feed
