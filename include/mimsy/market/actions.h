// What is on record for one symbol beside its prices: the columns of a table of actions.
#pragma once

#include <array>
#include <cmath>

#include "mimsy/series/series.h"

namespace mimsy {

enum ActionColumn : size_t {
  kSplitColumn,
  kDividendColumn,
  kAsOfColumn,  // the date_number() of the day in whose shares a dividend is, or kAsThePrices

  // The remaining columns describe the prices of one table. A value in the next three holds from
  // its day until the column's next value.
  kAdjustedColumn,          // what the user has said of the splits: a basis
  kLayoutColumn,            // what the layout of the file said: a basis, or kOnlyVolumesContain
  kDividendsInCloseColumn,  // 1 if the closes contain the dividends

  // The next two columns hold a split's verdict (see verdicts.h).
  kAppliedColumn,  // a date_number(), or 0 if the prices contain the split
  kEvidenceColumn,

  // A verdict or a seam (see seams.h) holds only while the price before its day still matches the
  // one recorded here. So a table that is rewritten with SQL is judged afresh.
  kCloseBeforeColumn,
  kCloseSeamColumn,
  kAdjustedBeforeColumn,
  kAdjustedSeamColumn
};

inline constexpr std::array<const char*, 12> kActionColumns{
    "split",   "dividend", "dividend_as_of", "adjusted",   "layout",           "dividends_in_close",
    "applied", "evidence", "close_before",   "close_seam", "adj_close_before", "adj_close_seam"};

// A table of actions made by release 0.1.0 has only the columns before this one.
inline constexpr ActionColumn kFirstNewColumn = kLayoutColumn;

inline bool holds_floats(size_t column) {
  return column <= kDividendColumn || column >= kCloseBeforeColumn;
}

// A basis says whether stored prices contain a split.
inline constexpr double kPricesLack = 0;
inline constexpr double kPricesContain = 1;
inline constexpr double kOnlyVolumesContain = 2;
inline constexpr double kNotKnown = -1;

// Instead of a date_number(): a dividend is in the same shares as the stored price of its day.
inline constexpr double kAsThePrices = 0;

// A date as the number YYYYMMDD, such as 20240102.
inline double date_number(Day day) {
  return year_of(day) * 10000.0 + month_of(day) * 100 + unsigned{to_date(day).day()};
}

inline std::optional<Day> day_numbered(double number) {
  const int whole = static_cast<int>(std::clamp(number, 0.0, 1e8));
  return make_day(whole / 10000, whole / 100 % 100, whole % 100);
}

// The value on the day, the last before it, and the first on or after it. NaN if there is none.
inline double value_on(const Series& series, Day day) {
  return series.days.contains(day) ? series.values[series.days.count_before(day)] : NAN;
}
inline double value_before(const Series& series, Day day) {
  const size_t earlier = series.days.count_before(day);
  return earlier == 0 ? NAN : series.values[earlier - 1];
}
inline double value_from(const Series& series, Day day) {
  const size_t next = series.days.count_before(day);
  return next == series.size() ? NAN : series.values[next];
}

// For a column whose values hold until the next: the value in force on the day, or kNotKnown.
inline double step_on(const Series& steps, Day day) {
  const double value = value_before(steps, day + 1);
  return std::isnan(value) ? kNotKnown : value;
}

}  // namespace mimsy
