// The series, which is numbers by day: making one, aligning it with another, and its text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "mimsy/series/days.h"
#include "mimsy/series/pointwise.h"

namespace mimsy {

// A value for each day, in order. Every value is finite: a date with no value is not a day.
struct Series {
  Days days;
  Values values;

  size_t size() const { return days.size(); }
  Series slice(size_t begin, size_t end) const;
  Series between(DayRange range) const;

  // Calls visit(day, value) for each day, in order.
  template <class Visit>
  void for_each(Visit visit) const {
    const double* value = values.data();
    days.for_each([&](Day day) { visit(day, *value++); });
  }

  // The values on `subset`, which must hold only days of this series.
  Values on(const Days& subset) const;
  // The series cut down to the days in `wanted`, which may include days that it lacks.
  Series only_on(const Days& wanted) const;
  Series without(const Days& unwanted) const { return only_on(days - unwanted); }
  // A number for each day in `wanted`, with NaN where the series has no value.
  Values spread_over(const Days& wanted) const;
};

// A series of those days whose values are finite.
Series keep_finite(const Days& days, const Values& values);
Series series_from(Days days, Calculated calculated);

// `preferred`, with `fallback` on the days that it lacks.
Series fill_gaps(const Series& preferred, const Series& fallback);

// At least one of two operands must be a series. A constant that is not finite has no value.
using Operand = std::variant<const Series*, double>;

Series calculate(Arithmetic op, Operand a, Operand b);

// Arithmetic and comparison of two constants. NaN is no value, and an empty result is unknown.
double calculate_constants(Arithmetic op, double a, double b);
std::optional<bool> compare_constants(Comparison op, double a, double b);

struct Point {
  Day day;
  double value;
};

// The points may be in any order. One that is not finite has no value; two values for one day are
// an error.
Series series_of(std::vector<Point> points);

std::string format_series(const Series& series);
Series parse_series(std::string_view text);

}  // namespace mimsy
