// The series: numbers by day.
#include "mimsy/series/series.h"

#include <cmath>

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
  if (subset.size() < size() / 8) return gather(values, days.indexes_of(subset));
  const size_t begin = days.count_before(subset.first());
  const size_t end = days.count_before(subset.last() + 1);
  if (end - begin == subset.size()) return values.slice(begin, end);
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

}  // namespace mimsy
