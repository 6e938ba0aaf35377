// Small operations on names.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mimsy {

// In bytes. The second is PostgreSQL's limit on a column's name.
inline constexpr size_t kLongestSymbol = 255;
inline constexpr size_t kLongestName = 63;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

inline bool has_lower_case(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

// Only ASCII letters have case here, so that no locale changes what a name means.
std::string lower(std::string_view text);
bool same_word(std::string_view a, std::string_view b);

std::string_view trim(std::string_view text);

// Removes from `text`, and gives, its longest start of which every byte fits.
template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate fits) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, fits));
  text.remove_prefix(taken.size());
  return taken;
}

// The parts between any of the separators, leaving out empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// Whether `word` is one of the words of `list`, which has spaces between them. Case counts.
bool is_in_list(std::string_view word, std::string_view list);

// "Adj Close" as adj_close.
std::string snake_case(std::string_view text);

// The longest prefix of at most `bytes` bytes that splits no UTF-8 character.
std::string_view prefix(std::string_view text, size_t bytes);

// Text short enough to quote in a message.
std::string abbreviate(std::string_view text);

// The whole text as a decimal number, which may be infinite or NaN.
std::optional<double> parse_double(std::string_view text);

inline std::vector<std::string> joined(std::vector<std::string> a,
                                       const std::vector<std::string>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

template <class Item>
std::vector<Item> sorted_unique(std::vector<Item> items) {
  if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

// The place of the first item that is `wanted`, or has that for its `member`.
template <class Items, class Wanted, class Member = std::identity>
std::optional<size_t> position_in(const Items& items, const Wanted& wanted, Member member = {}) {
  const auto found = std::ranges::find(items, wanted, member);
  return found == items.end() ? std::nullopt : std::optional<size_t>(found - items.begin());
}

// Whether at most two slips of the finger would turn a known name into `name`.
bool looks_misspelt(std::string_view name, std::span<const std::string> known);

// A hint that names the known name nearest to `name`; empty if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string> known);

}  // namespace mimsy
