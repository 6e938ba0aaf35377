// The series, which is numbers by day: making one, aligning it with another, and its text.
#include "mimsy/series/series.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/condition.h"
#include "mimsy/series/pool.h"
#include "mimsy/series/values.h"
#include "mimsy/text.h"

namespace mimsy {

Series Series::slice(size_t begin, size_t end) const {
  if (begin >= end) return {};
  return {days.slice(begin, end), values.slice(begin, end)};
}

Series Series::between(DayRange range) const {
  Days kept = days.between(range);
  Values kept_values = on(kept);
  return {std::move(kept), std::move(kept_values)};
}

Values Series::on(const Days& subset) const {
  if (subset.size() == size()) return values;
  if (subset.empty()) return {};
  if (const std::optional<size_t> begin = days.start_of(subset))
    return values.slice(*begin, *begin + subset.size());
  if (subset.size() < size() / 8) return gather(values, days.indexes_of(subset));
  return compress(values, days.mark(subset), subset.size());
}

Series Series::only_on(const Days& wanted) const {
  Days kept = days & wanted;
  Values kept_values = on(kept);
  return {std::move(kept), std::move(kept_values)};
}

Values Series::spread_over(const Days& wanted) const {
  const Series present = only_on(wanted);
  if (present.size() == wanted.size()) return present.values;
  Values result(wanted.size(), NAN);
  size_t next = 0;
  for (const uint32_t index : wanted.indexes_of(present.days)) {
    result[index] = present.values[next++];
  }
  return result;
}

Series series_from(Days days, Calculated calculated) {
  if (!calculated.finite) return keep_finite(days, calculated.values);
  return {std::move(days), std::move(calculated.values)};
}

Series keep_finite(const Days& days, const Values& values) {
  const Bits finite = mark_finite(values);
  Days kept = days.pick(finite);
  if (kept.size() == days.size()) return {std::move(kept), values};
  Values kept_values = compress(values, finite, kept.size());
  return {std::move(kept), std::move(kept_values)};
}

Series fill_gaps(const Series& preferred, const Series& fallback) {
  const Days gaps = fallback.days - preferred.days;
  if (gaps.empty()) return preferred;
  if (preferred.days.empty()) return fallback;
  const Values fillers = fallback.on(gaps);
  Series result{preferred.days | gaps, Values(preferred.size() + gaps.size())};
  const Bits is_gap = result.days.mark(gaps);
  size_t filled = 0;
  for (size_t i = 0; i < result.size(); ++i) {
    result.values[i] = test_bit(is_gap, i) ? fillers[filled++] : preferred.values[i - filled];
  }
  return result;
}

namespace {

Days common_days(Operand a, Operand b) {
  if (std::holds_alternative<double>(a)) std::swap(a, b);
  const Days& days = std::get<const Series*>(a)->days;
  if (const auto* constant = std::get_if<double>(&b)) {
    return std::isfinite(*constant) ? days : Days();
  }
  return days & std::get<const Series*>(b)->days;
}

Numbers numbers_on(Operand operand, const Days& days) {
  if (const auto* constant = std::get_if<double>(&operand)) return *constant;
  return std::get<const Series*>(operand)->on(days);
}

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

Series calculate(Arithmetic op, Operand a, Operand b) {
  Days days = common_days(a, b);
  Calculated result = calculate(op, numbers_on(a, days), numbers_on(b, days), days.size());
  return series_from(std::move(days), std::move(result));
}

MarkedDays compare(Comparison op, Operand a, Operand b) {
  Days days = common_days(a, b);
  Bits marks = mark_where(op, numbers_on(a, days), numbers_on(b, days), days.size());
  return {std::move(days), std::move(marks)};
}

double calculate_constants(Arithmetic op, double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return NAN;
  const double result = calculate(op, a, b, 1).values[0];
  return std::isfinite(result) ? result : NAN;
}

std::optional<bool> compare_constants(Comparison op, double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return {};
  return test_bit(mark_where(op, a, b, 1), 0);
}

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
  series.for_each([&](Day day, double value) {
    check_interrupt();
    fmt::format_to(std::back_inserter(text), "{}{}: {}", text.size() == 1 ? "" : ", ",
                   format_day(day), value);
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

Values::Values(size_t size, double each) : Values(size) { fill_with({data_, size}, each); }

}  // namespace mimsy
