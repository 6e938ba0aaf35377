// The series: numbers by day.
#pragma once

#include "mimsy/series/days.h"
#include "mimsy/series/values.h"

namespace mimsy {

// A value for each day, in order. Every value is finite: a date with no value is not a day.
struct Series {
  Days days;
  Values values;

  size_t size() const { return days.size(); }
  Series slice(size_t begin, size_t end) const;
  Series between(DayRange range) const;

  // The values on `subset`, which must hold only days of this series.
  Values on(const Days& subset) const;
};

// A series of those days whose values are finite.
Series keep_finite(const Days& days, const Values& values);

// `preferred`, with `fallback` on the days that it lacks.
Series fill_gaps(const Series& preferred, const Series& fallback);

}  // namespace mimsy
