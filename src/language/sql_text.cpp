// Values and names as SQL text.
#include "mimsy/language/sql_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "mimsy/text.h"

namespace mimsy::language {
namespace {

std::string quoted(std::string_view text, char quote, std::string_view doubled) {
  std::string result(1, quote);
  for (const char c : text) result.append(doubled.find(c) == std::string_view::npos ? 1 : 2, c);
  return result + quote;
}

}  // namespace

// The E form reads the same whatever standard_conforming_strings says.
std::string sql_string(std::string_view text) {
  return (text.find('\\') == std::string_view::npos ? "" : "E") + quoted(text, '\'', "'\\");
}

std::string sql_period(Period period) {
  if (const auto* days = std::get_if<int>(&period)) return std::to_string(*days);
  const Span span = std::get<Span>(period);
  if (span.months == 0) return fmt::format("interval '{} days'", span.days);
  if (span.days == 0) return fmt::format("interval '{} months'", span.months);
  return fmt::format("interval '{:+} months {:+} days'", span.months, span.days);
}

std::string sql_alias(std::string_view name) {
  const bool plain = !is_digit(name.front()) && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_';
  });
  return plain ? std::string(name) : mimsy_string(name);
}

std::string mimsy_string(std::string_view text) { return quoted(text, '"', "\""); }

}  // namespace mimsy::language
