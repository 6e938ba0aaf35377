// Small operations on names.
#include "mimsy/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

namespace mimsy {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// In half edits. Swapping neighbours is the likeliest slip, so it costs less than other edits.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  for (size_t j = 0; j <= b.size(); ++j) row[j] = 2 * j;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = 2 * i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(
          {previous[j] + 2, row[j - 1] + 2, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 2)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_letter);
  return result;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(separators, begin), text.size());
    if (end > begin) parts.push_back(text.substr(begin, end - begin));
  }
  return parts;
}

bool is_in_list(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    take_while(list, [](char c) { return c == ' '; });
    if (take_while(list, [](char c) { return c != ' '; }) == word) return !word.empty();
  }
  return false;
}

std::string snake_case(std::string_view text) {
  std::string result;
  bool gap = false;
  for (const char c : text) {
    if (is_ascii(c) && !is_letter(c) && !is_digit(c)) {
      gap = !result.empty();
      continue;
    }
    if (gap) result += '_';
    gap = false;
    result += lower_letter(c);
  }
  return result;
}

std::string_view prefix(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  // In another encoding, every byte may look like the middle of a character.
  for (int back = 0; back < 3 && bytes > 0 && (text[bytes] & 0xc0) == 0x80; ++back) --bytes;
  return text.substr(0, bytes);
}

std::string abbreviate(std::string_view text) {
  constexpr size_t kLongest = 60;
  return std::string(prefix(text, kLongest)) + (text.size() > kLongest ? "..." : "");
}

std::optional<double> parse_double(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return {};
  return value;
}

bool looks_misspelt(std::string_view name, std::span<const std::string> known) {
  return std::ranges::any_of(known, [&](const std::string& candidate) {
    return edit_distance(lower(prefix(name, 64)), lower(prefix(candidate, 64))) <= 2;
  });
}

std::string did_you_mean(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = lower(prefix(name, 64));
  const std::string* best = nullptr;
  size_t best_distance = std::max<size_t>(wanted.size() + 1, 4) + 1;
  for (const std::string& candidate : known) {
    const size_t distance = edit_distance(wanted, lower(prefix(candidate, 64)));
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  if (best == nullptr) return {};
  // The hint answers in the case of the question.
  return fmt::format("Did you mean \"{}\"?", name == wanted ? lower(*best) : *best);
}

}  // namespace mimsy
