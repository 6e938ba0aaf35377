// The rows of a repeat: for each event, a row per step.
#pragma once

#include "mimsy/series/operands.h"

namespace mimsy {

// An end in days counts steps; a span takes the days that fall inside it.
struct RepeatedAttribute {
  Operand value;
  Period from;
  Period to;
};

struct RepeatRow {
  Day event;
  int step;
  Day day;
  std::vector<double> values;  // NaN for none
};

// Steps count the days of `anchor`. Rows in which no attribute has a value are left out.
class RepeatRows {
 public:
  RepeatRows(const Days& events, const Days& anchor, std::span<const RepeatedAttribute> attributes);

  // Null after the last.
  const RepeatRow* next();

 private:
  struct Column {
    RepeatedAttribute attribute;
    std::vector<double> values;  // on each anchor day
    // The anchor days that the current event shows.
    ptrdiff_t begin = 0;
    ptrdiff_t end = 0;
  };

  void start_event(Day event);

  std::vector<Day> events_;
  std::vector<Day> days_;
  std::vector<Column> columns_;
  size_t next_event_ = 0;
  ptrdiff_t before_ = 0;  // how many anchor days come before the event,
  ptrdiff_t up_to_ = 0;   // and how many up to and including it
  ptrdiff_t index_ = 0;
  ptrdiff_t end_ = 0;
  RepeatRow row_{};
};

}  // namespace mimsy
