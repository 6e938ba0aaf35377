// What shows of a symbol's runs once its patch lies over them.
#include "mimsy/fastarray/segments.h"

namespace mimsy::fastarray {
namespace {

void add_rows(std::vector<Segment>& segments, std::span<const Run> runs, DayRange range) {
  for (const Run& run : runs) {
    const size_t begin = run.days().count_before(range.first);
    const size_t end = run.days().count_before(range.last + 1);
    if (begin >= end) continue;
    if (!segments.empty() && segments.back().run == &run && segments.back().end == begin) {
      segments.back().end = end;
    } else {
      segments.push_back({&run, begin, end});
    }
  }
}

}  // namespace

std::vector<Segment> segments_of(std::span<const Run> runs, DayRange range) {
  std::vector<Segment> segments;
  segments.reserve(runs.size());
  if (runs.size() > 1 && runs.back().is_patch()) {
    const Run& patch = runs.back();
    const std::span plain = runs.first(runs.size() - 1);
    // Appended days come after every plain run, and need no interleaving.
    const DayRange shared{range.first, std::min(range.last, plain.back().last_day)};
    std::vector<Day> hidden = patch.days().between(shared).list();
    std::ranges::copy_if(patch.header.removed, std::back_inserter(hidden),
                         [&](Day day) { return shared.contains(day); });
    std::ranges::sort(hidden);
    for (const Day day : hidden) {
      add_rows(segments, plain, {range.first, day - 1});
      add_rows(segments, runs.last(1), {day, day});
      range.first = day + 1;
    }
  }
  add_rows(segments, runs, range);
  return segments;
}

}  // namespace mimsy::fastarray
