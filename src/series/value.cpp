// What a mimsy.series holds while a query runs.
#include "mimsy/series/value.h"

namespace mimsy {

DayRange range_covered_by(const Days& days, Cuts cuts) {
  if (days.empty()) return cuts.any() ? kNoDays : DayRange{};
  return {cuts.start ? days.first() : kFirstDay, cuts.end ? days.last() : kLastDay};
}

void Value::cut_to(DayRange range) {
  range_ = range.empty() ? kNoDays : range;
  if (hull(range_, days().range()) == range_) return;
  if (series_) series_ = series_->between(range);
  if (condition_) condition_ = condition_->between(range);
}

bool Value::covers(DayRange range, size_t earlier_days) const {
  if (range.empty()) return true;
  return overlap(range_, range) == range &&
         (earlier_days == 0 || !cuts_of(range_).start ||
          days().count_before(range.first) >= earlier_days || days().between(range).empty());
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
  if (value->range_ == DayRange{}) return value;
  if (!value->whole_) value->whole_ = value->make_whole_->make();
  return value->whole_;
}

ValuePtr between(const ValuePtr& value, DayRange range) {
  const ValuePtr enough = value->covers(range) ? value : whole(value);
  if (enough->numeric_) return make_value(enough->series().between(range));
  return make_value(enough->condition().between(range));
}

bool is_ever_true(const ValuePtr& value, DayRange range) {
  const Days& holds = (value->covers(range) ? *value : *whole(value)).condition().holds;
  return !range.empty() && holds.count_before(range.last + 1) != holds.count_before(range.first);
}

ValuePtr only_on(const ValuePtr& value, const Days& days) {
  if (value->numeric_) return make_value(value->series().only_on(days));
  return make_value(Condition{value->days() & days, value->condition().holds & days});
}

}  // namespace mimsy
