// A table with an entry for each calendar day.
#pragma once

#include "mimsy/series/series.h"

namespace mimsy {

// It covers the days that it has been told of, and those between.
template <class Entry>
class ByDay {
 public:
  const Days& days() const { return days_; }
  Entry& operator[](Day day) { return entries_[day - first_]; }
  const Entry& operator[](Day day) const { return entries_[day - first_]; }

  // Calls visit(entry, value) for each day of the series.
  template <class Visit>
  void update(const Series& series, Visit visit) {
    cover(series.days);
    series.for_each([&](Day day, double value) { visit((*this)[day], value); });
  }

  void cover(const Days& days) {
    if (days.empty()) return;
    if (days_.empty()) first_ = days.first();
    if (days.first() < first_) {
      // Growing by half keeps ever earlier days from costing quadratic time.
      const Day more = std::max<Day>(first_ - days.first(), entries_.size() / 2);
      entries_.insert(entries_.begin(), more, Entry{});
      first_ -= more;
    }
    entries_.resize(std::max<size_t>(entries_.size(), days.last() - first_ + 1));
    days_ = days_ | days;
  }

  // Of result(entry), where that is finite.
  template <class Result>
  Series series(Result result) const {
    Values values(days_.size());
    double* out = values.data();
    days_.for_each([&](Day day) { *out++ = static_cast<double>(result((*this)[day])); });
    return keep_finite(days_, values);
  }

 private:
  Days days_;
  Day first_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace mimsy
