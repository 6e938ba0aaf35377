// The vector kernel that finds, for each day, the one that lies a calendar span from it.
//
// A table gives each date the index of the last day on or before it. A span moves whole ranges of
// dates by the same distance, so the result is that table, moved, and picked by the days' bits.
#include "mimsy/series/period.h"

#include <algorithm>
#include <array>
#include <map>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/span_reach.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/compress-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

constexpr hn::CappedTag<uint32_t, 8> kIndexes;
constexpr hn::Rebind<uint8_t, decltype(kIndexes)> kBytes;
constexpr size_t kIndexLanes = hn::MaxLanes(kIndexes);

// For each byte, how many of its bits are set up to each place.
constexpr auto kRunningCounts = [] {
  std::array<std::array<uint8_t, 8>, 256> counts{};
  for (unsigned i = 0; i < 256 * 8; ++i)
    counts[i / 8][i % 8] = std::popcount(i / 8 & ((2U << i % 8) - 1));
  return counts;
}();

void latest_kernel(std::span<const uint8_t> bytes, uint32_t* out) {
  uint32_t last = -1;
  for (const uint8_t byte : bytes) {
    for (size_t lane = 0; lane < 8; lane += kIndexLanes, out += kIndexLanes) {
      const auto counts = hn::PromoteTo(kIndexes, hn::LoadU(kBytes, &kRunningCounts[byte][lane]));
      hn::StoreU(hn::Add(counts, hn::Set(kIndexes, last)), kIndexes, out);
    }
    last += kRunningCounts[byte][7];
  }
}

// Copies from[k] for each bit begin + k that is set, up to `end`.
uint32_t* pick_kernel(const uint64_t* words, size_t begin, size_t end, const uint32_t* from,
                      uint32_t* out) {
  while (begin < end) {
    const size_t count = HWY_MIN(end - begin, 64 - begin % 64);
    const uint64_t bits = words[begin / 64] >> begin % 64 & ~uint64_t{0} >> (64 - count) % 64;
    for (size_t k = 0; k < count; k += kIndexLanes) {
      const size_t mask = bits >> k & ((1U << kIndexLanes) - 1);
      const auto places = hn::PromoteTo(kIndexes, hn::LoadU(kBytes, kSetPlaces[mask].data()));
      const auto kept =
          hn::TableLookupLanes(hn::LoadU(kIndexes, from + k), hn::IndicesFromVec(kIndexes, places));
      hn::StoreU(kept, kIndexes, out);
      out += kRunningCounts[mask][7];
    }
    begin += count;
    from += count;
  }
  return out;
}

// Replaces each place in `words` with the index of the last set bit that is not after it.
void rank_places_kernel(std::span<const uint64_t> words, std::span<uint32_t> places) {
  Indexes before(words.size());
  for (size_t i = 0, count = 0; i < words.size(); count += hwy::PopCount(words[i++]))
    before[i] = count;
  for (uint32_t& place : places)
    place = before[place / 64] + hwy::PopCount(words[place / 64] << (63 - place % 64)) - 1;
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(latest_kernel);
HWY_EXPORT(pick_kernel);
HWY_EXPORT(rank_places_kernel);

namespace {

// Consecutive dates that a span moves by the same number of days.
struct UniformShift {
  DayRange dates;
  int distance;
};

// The span's shifts in order of date, covering at least `range`. Cached, as every stock needs them.
const std::vector<UniformShift>& shifts_of(Span span, DayRange range) {
  constexpr size_t kMostSpansKept = 32;
  thread_local std::map<Span, std::vector<UniformShift>> known;
  if (known.size() > kMostSpansKept) known.clear();
  std::vector<UniformShift>& kept = known[span];
  const DayRange covered =
      kept.empty() ? kNoDays : DayRange{kept.front().dates.first, kept.back().dates.last};
  range = hull(covered, range);
  if (range == covered) return kept;

  std::vector<UniformShift> shifts;
  for (Day day = range.first; day <= range.last; day = shifts.back().dates.last + 1) {
    // Every month has days 1 to 28, so a span of months moves those days by the same distance.
    Day last = span.months == 0
                   ? range.last
                   : day + std::max(28 - static_cast<int>(unsigned{to_date(day).day()}), 0);
    const int distance = add_span(day, span) - day;
    if (add_span(last, span) - last != distance) last = day;
    if (shifts.empty() || shifts.back().distance != distance)
      shifts.push_back({{day, day}, distance});
    shifts.back().dates.last = last;
  }
  return kept = std::move(shifts);
}

}  // namespace

Reach reach_span(const Days& days, Span span) {
  if (days.empty()) return {};
  constexpr size_t kOverrun = 8;
  const Words words = days.words();
  const auto origin = static_cast<Day>(days.first_word() * 64);
  Indexes latest(words.size() * 64 + kOverrun);
  HWY_DYNAMIC_DISPATCH(latest_kernel)
  ({reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(uint64_t)},
   latest.data());

  const DayRange all = days.range();
  Reach result{days.size(), 0, Indexes(days.size() + kOverrun)};
  uint32_t* out = result.targets.data();
  for (const auto& [dates, distance] : shifts_of(span, all)) {
    const DayRange reaching =
        overlap(overlap(dates, all), {all.first - distance, all.last - distance});
    if (reaching.empty()) continue;
    if (out == result.targets.data()) result.begin = days.count_before(reaching.first);
    out = HWY_DYNAMIC_DISPATCH(pick_kernel)(words.data(), reaching.first - origin,
                                            reaching.last + 1 - origin,
                                            &latest[reaching.first + distance - origin], out);
  }
  result.targets.resize(out - result.targets.data());
  if (result.targets.empty()) result.begin = is_backward(span) ? days.size() : 0;
  result.end = result.begin + result.targets.size();
  return result;
}

Reach reach_span(const Days& days, Span span, const Days& some) {
  if (some.empty()) return {};
  const auto origin = static_cast<Day>(days.first_word() * 64);
  const UniformShift* shift = shifts_of(span, days.range()).data();
  Reach result{0, 0, Indexes(some.size())};
  size_t count = 0;
  some.for_each([&](Day day) {
    while (shift->dates.last < day) ++shift;
    const Day target = day + shift->distance;
    result.begin += target < days.first() ? 1 : 0;
    if (days.range().contains(target)) result.targets[count++] = target - origin;
  });
  result.targets.resize(count);
  result.end = result.begin + count;
  HWY_DYNAMIC_DISPATCH(rank_places_kernel)(days.words(), result.targets);
  return result;
}

}  // namespace mimsy
#endif
