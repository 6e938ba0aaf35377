// What a mimsy.series holds while a query runs.
#include "mimsy/series/value.h"

namespace mimsy {

void Value::mark_excerpt(Cuts cuts, std::function<ValuePtr()> make_whole) {
  cuts_ = cuts;
  make_whole_ = std::move(make_whole);
}

const Series& Value::series() {
  if (!series_) series_ = as_numbers(*condition_);
  return *series_;
}

const Condition& Value::condition() {
  if (!condition_) condition_ = as_condition(*series_);
  return *condition_;
}

ValuePtr whole(const ValuePtr& value) {
  if (!value->cuts_.any()) return value;
  if (!value->whole_) value->whole_ = value->make_whole_();
  return value->whole_;
}

ValuePtr between(const ValuePtr& value, DayRange range) {
  const Days& days = value->days();
  const bool short_at_start = value->cuts_.start && (days.empty() || days.first() > range.first);
  const bool short_at_end = value->cuts_.end && (days.empty() || days.last() < range.last);
  const ValuePtr enough = short_at_start || short_at_end ? whole(value) : value;
  if (enough->numeric_) return make_value(enough->series().between(range));
  return make_value(enough->condition().between(range));
}

}  // namespace mimsy
