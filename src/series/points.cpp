// A series as dated points, and as text.
#include "mimsy/series/points.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

[[noreturn]] void throw_bad_text(std::string_view text) {
  throw Error(sqlstate::kBadText, "invalid input syntax for type mimsy.series: \"{}\"",
              abbreviate(text))
      .with_hint("Write a series as {2020-01-02: 1.5, 2020-01-03: 2}.");
}

Point parse_point(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) throw_bad_text(text.empty() ? "," : text);
  const std::optional<Day> day = parse_iso_day(trim(text.substr(0, colon)));
  const std::string_view number = trim(text.substr(colon + 1));
  const std::optional<double> value = same_word(number, "null") ? NAN : parse_double(number);
  if (!day || !value) throw_bad_text(text);
  return {*day, *value};
}

}  // namespace

Series series_of(std::vector<Point> points) {
  std::erase_if(points, [](const Point& point) { return !std::isfinite(point.value); });
  if (!std::ranges::is_sorted(points, {}, &Point::day)) std::ranges::sort(points, {}, &Point::day);
  std::vector<Day> days(points.size());
  Values values(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    if (i > 0 && points[i].day == days[i - 1]) {
      throw Error(sqlstate::kDuplicateKey, "a series cannot have two values for {}",
                  format_day(points[i].day));
    }
    days[i] = points[i].day;
    values[i] = points[i].value;
  }
  return {Days::of(days), std::move(values)};
}

std::string format_series(const Series& series) {
  std::string text = "{";
  size_t index = 0;
  series.days.for_each([&](Day day) {
    check_interrupt();
    fmt::format_to(std::back_inserter(text), "{}{}: {}", index == 0 ? "" : ", ", format_day(day),
                   series.values[index]);
    ++index;
  });
  return text + "}";
}

Series parse_series(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('{') || !text.ends_with('}')) throw_bad_text(text);
  const std::string_view list = trim(text.substr(1, text.size() - 2));
  std::vector<Point> points;
  for (size_t begin = 0; !list.empty() && begin <= list.size();) {
    check_interrupt();
    const size_t end = std::min(list.find(',', begin), list.size());
    points.push_back(parse_point(trim(list.substr(begin, end - begin))));
    begin = end + 1;
  }
  return series_of(std::move(points));
}

}  // namespace mimsy
