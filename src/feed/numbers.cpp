// Numbers as files write them.
#include "mimsy/feed/numbers.h"

#include <algorithm>
#include <string>
#include <utility>

#include "mimsy/text.h"

namespace mimsy::feed {
namespace {

using namespace std::string_view_literals;

bool strip_any(std::string_view& text, std::span<const std::string_view> prefixes) {
  const auto found =
      std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
  if (found != prefixes.end()) text.remove_prefix(found->size());
  return found != prefixes.end();
}

constexpr std::array kSpaces{" "sv, "\u00a0"sv, "\u202f"sv, "\u2009"sv};
constexpr std::array kMinusSigns{"-"sv, "\u2212"sv, "\u2013"sv};
constexpr std::array kCurrencies{
    "$"sv,   "€"sv,   "£"sv,   "¥"sv,   "￥"sv,  "₹"sv,   "₩"sv,   "₽"sv, "₺"sv,   "₪"sv,
    "R$"sv,  "US$"sv, "C$"sv,  "CA$"sv, "A$"sv,  "AU$"sv, "HK$"sv, "S$"sv,  "NZ$"sv, "USD"sv,
    "EUR"sv, "GBP"sv, "JPY"sv, "CHF"sv, "CAD"sv, "AUD"sv, "CNY"sv, "HKD"sv, "INR"sv, "BRL"sv,
    "SEK"sv, "NOK"sv, "DKK"sv, "PLN"sv, "zł"sv,  "kr."sv, "kr"sv,  "Rs."sv, "Rs"sv};

bool strip_currency(std::string_view& text) {
  strip_any(text, kSpaces);
  const bool found = strip_any(text, kCurrencies);
  strip_any(text, kSpaces);
  return found;
}

// Takes a suffix such as M and gives it as an exponent, so that 262.26M is rounded just once.
std::string_view take_multiplier(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kMultipliers{
      {{"k", "e3"},
       {"tsd", "e3"},
       {"m", "e6"},
       {"mm", "e6"},
       {"mn", "e6"},
       {"mio", "e6"},
       {"mln", "e6"},
       {"b", "e9"},
       {"bn", "e9"},
       {"mrd", "e9"},
       {"mld", "e9"},
       {"md", "e9"},
       {"t", "e12"}}};
  std::string_view rest = text;
  const std::string_view word = take_while(rest, is_letter);
  for (const auto& [name, exponent] : kMultipliers) {
    if (!same_word(word, name)) continue;
    text = rest.substr(rest.starts_with('.') ? 1 : 0);
    return exponent;
  }
  return {};
}

// The digits before the decimal mark. Groups have three, or in India two until the last.
std::string take_whole_part(std::string_view& text, DecimalMark mark) {
  const std::array marks{mark == DecimalMark::kPoint ? ","sv : "."sv, "'"sv, "’"sv};
  std::string digits(take_while(text, is_digit));
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return digits;
  bool may_pair = mark == DecimalMark::kPoint && digits.size() < 3;
  std::string pairs;
  for (std::string_view rest = text; strip_any(rest, marks) || strip_any(rest, kSpaces);) {
    const std::string_view group = take_while(rest, is_digit);
    if (group.size() == 2 && may_pair) {
      pairs += group;
      continue;
    }
    if (group.size() != 3) break;
    (digits += std::exchange(pairs, {})) += group;
    may_pair = false;
    text = rest;
  }
  return digits;
}

std::optional<double> read_decorated(std::string_view cell, DecimalMark mark) {
  if (same_word(cell, "unch")) return 0;
  const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (bracketed) cell = trim(cell.substr(1, cell.size() - 2));
  bool negative = bracketed || strip_any(cell, kMinusSigns);
  if (!negative && cell.starts_with('+')) cell.remove_prefix(1);
  if (strip_currency(cell)) negative = negative || strip_any(cell, kMinusSigns);

  std::string plain = take_whole_part(cell, mark);
  if (cell.starts_with(mark == DecimalMark::kPoint ? '.' : ',')) {
    cell.remove_prefix(1);
    (plain += '.') += take_while(cell, is_digit);
  }
  if (cell.size() > 1 && (cell[0] == 'e' || cell[0] == 'E') && !is_letter(cell[1])) {
    plain +=
        take_while(cell, [](char c) { return is_digit(c) || "eE+-"sv.find(c) != "eE+-"sv.npos; });
  }
  strip_any(cell, kSpaces);
  plain += take_multiplier(cell);
  if (!strip_any(cell, std::array{"%"sv})) strip_currency(cell);
  const std::optional<double> number = cell.empty() ? parse_double(plain) : std::nullopt;
  return number && negative ? std::optional(-*number) : number;
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array kSpellings{
      "null"sv, "na"sv,   "n/a"sv,     "#n/a"sv,     "#na"sv,     "nan"sv,     "none"sv,
      "nil"sv,  "n.a."sv, "n/d"sv,     "nd"sv,       "n.d."sv,    "k.a."sv,    "<na>"sv,
      "."sv,    "-"sv,    "--"sv,      "---"sv,      "–"sv,       "—"sv,       "?"sv,
      "\\N"sv,  "nat"sv,  "missing"sv, "#n/a n/a"sv, "#value!"sv, "#div/0!"sv, "#nv"sv};
  return cell.empty() ||
         std::ranges::any_of(kSpellings, [&](auto spelling) { return same_word(cell, spelling); });
}

std::optional<double> read_number(std::string_view cell, DecimalMark mark) {
  std::optional<double> number = mark == DecimalMark::kPoint ? parse_double(cell) : std::nullopt;
  if (!number && !cell.empty()) number = read_decorated(cell, mark);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool is_number(std::string_view cell) {
  return read_number(cell, DecimalMark::kPoint) || read_number(cell, DecimalMark::kComma);
}

std::optional<double> read_ratio(std::string_view cell, DecimalMark mark) {
  const std::string text = lower(cell);
  for (const std::string_view sign : {":"sv, "/"sv, "-for-"sv, "for"sv}) {
    const size_t at = text.find(sign);
    if (at == std::string::npos) continue;
    const auto after = read_number(trim(cell.substr(0, at)), mark);
    const auto before = read_number(trim(cell.substr(at + sign.size())), mark);
    if (!after || !before || *after <= 0 || !std::isnormal(*after / *before)) return {};
    return *after / *before;
  }
  return read_number(cell, mark);
}

}  // namespace mimsy::feed
