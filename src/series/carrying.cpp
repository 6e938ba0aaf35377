// Values carried forward onto other days.
#include "mimsy/series/carrying.h"

#include "mimsy/series/pointwise.h"

namespace mimsy {
namespace {

// For each of `days`, the number of `known` days on or before that day.
Indexes counts_up_to(const Days& known, const Days& days) {
  Indexes counts = known.indexes_of(days);
  const Bits shared = days.mark(known);
  for (size_t i = 0; i < counts.size(); ++i) counts[i] += test_bit(shared, i) ? 1 : 0;
  return counts;
}

Days recent_enough(const Days& known, const Days& days, Period limit) {
  const Indexes latest = counts_up_to(known, days);
  const Indexes passed = counts_up_to(days, known);
  const std::vector<Day> dates = known.list();
  const int* count = std::get_if<int>(&limit);
  Bits marks(words_for(days.size()));
  size_t i = 0;
  days.for_each([&](Day day) {
    if (latest[i] != 0 &&
        (count != nullptr ? i < passed[latest[i] - 1] + size_t{1} * *count
                          : dates[latest[i] - 1] >= add_span(day, -std::get<Span>(limit)))) {
      set_bit(marks, i);
    }
    ++i;
  });
  return days.pick(marks);
}

}  // namespace

Series last_known(const Series& series, const Days& days, std::optional<Period> limit) {
  if (series.days.empty()) return {};
  const Days covered = limit ? recent_enough(series.days, days, *limit)
                             : days.between({series.days.first(), kLastDay});
  if ((covered - series.days).empty()) return {covered, series.on(covered)};
  Indexes latest = counts_up_to(series.days, covered);
  for (uint32_t& count : latest) --count;
  return {covered, gather(series.values, latest)};
}

Days while_true(const Days& days, const Series& steps) {
  const std::vector<Day> changes = steps.days.list();
  Days kept;
  for (size_t i = 0; i < changes.size(); ++i) {
    const Day last = i + 1 < changes.size() ? changes[i + 1] - 1 : kLastDay;
    if (steps.values[i] != 0) kept = kept | days.between({changes[i], last});
  }
  return kept;
}

}  // namespace mimsy
