// Sorts and medians of finite numbers.
#include "mimsy/series/sorting.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/series/sorting.cpp"
#include <hwy/foreach_target.h>

#include "mimsy/series/compress-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mimsy::HWY_NAMESPACE {

// Calls step(d, i) for each whole vector, and then for each number that is left.
template <class Step>
HWY_INLINE void for_lanes(size_t count, Step step) {
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) step(kDoubles, i);
  for (; i < count; ++i) step(hn::CappedTag<double, 1>(), i);
}

// Copies the numbers from `low` to `high` into `out`, which needs a vector's room to spare. Tells
// how many were lower, and how many were copied.
std::pair<size_t, size_t> band_kernel(std::span<const double> numbers, double low, double high,
                                      double* out) {
  size_t lower = 0;
  size_t copied = 0;
  size_t i = 0;
  for (; i + kLanes <= numbers.size(); i += kLanes) {
    const Vector value = load(&numbers[i]);
    const Mask under = hn::Lt(value, splat(low));
    lower += hn::CountTrue(kDoubles, under);
    copied += compress_store(value, hn::AndNot(under, hn::Le(value, splat(high))), out + copied);
  }
  for (const double value : numbers.subspan(i)) {
    out[copied] = value;
    lower += value < low ? 1 : 0;
    copied += value >= low && value <= high ? 1 : 0;
  }
  return {lower, copied};
}

// Maps a double to an integer in the same order. A double's own bits would spend most of their
// range between 0 and `smallest`, the least nonzero magnitude, so that part is cut out.
template <class D, class V>
HWY_INLINE auto integer_for(D /*d*/, V value, double smallest) {
  const hn::RebindToSigned<D> integers;
  const auto floor = hn::Set(integers, std::bit_cast<int64_t>(smallest) - 1);
  const auto above = hn::BitCast(integers, hn::Abs(value)) - floor;
  const auto size = hn::AndNot(hn::BroadcastSignBit(above), above);
  const auto sign = hn::BroadcastSignBit(hn::BitCast(integers, value));
  return hn::BitCast(hn::RebindToUnsigned<D>(), hn::Xor(size, sign) - sign);
}

// Gives each number a key of `bits` bits that never falls as the number grows, and that tells the
// least from the greatest. The key is in the high half of the word, and the index in the low.
void keys_kernel(std::span<const double> numbers, int bits, uint64_t* keys) {
  Vector least = splat(DBL_MAX);
  Vector most = splat(-DBL_MAX);
  Vector small = least;
  for_lanes(numbers.size(), [&](auto d, size_t i) HWY_ATTR {
    const Vector value = hn::MaxLanes(d) == 1 ? splat(numbers[i]) : load(&numbers[i]);
    least = hn::Min(least, value);
    most = hn::Max(most, value);
    small = hn::Min(small, hn::IfThenElse(hn::Eq(value, splat(0)), splat(DBL_MAX), hn::Abs(value)));
  });
  const double smallest = hn::GetLane(hn::MinOfLanes(kDoubles, small));
  const uint64_t first =
      hn::GetLane(integer_for(kDoubles, hn::MinOfLanes(kDoubles, least), smallest));
  const uint64_t last =
      hn::GetLane(integer_for(kDoubles, hn::MaxOfLanes(kDoubles, most), smallest));
  const int shift = std::max(static_cast<int>(std::bit_width(last - first)) - bits, 0);
  for_lanes(numbers.size(), [&](auto d, size_t i) HWY_ATTR {
    const hn::RebindToUnsigned<decltype(d)> words;
    const auto distance =
        integer_for(d, hn::LoadU(d, &numbers[i]), smallest) - hn::Set(words, first);
    const auto index = hn::Iota(words, 0) + hn::Set(words, i);
    hn::StoreU(hn::Or(hn::ShiftLeft<32>(hn::ShiftRightSame(distance, shift)), index), words,
               keys + i);
  });
}

}  // namespace mimsy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mimsy {

HWY_EXPORT(band_kernel);
HWY_EXPORT(keys_kernel);

namespace {

uint32_t key_in(uint64_t word) { return word >> 32; }
uint32_t index_in(uint64_t word) { return static_cast<uint32_t>(word); }

// Finding several places before storing to any keeps each load from waiting on the last store.
template <class PlaceFor>
void scatter(std::span<const uint64_t> words, uint64_t* out, PlaceFor place_for) {
  constexpr size_t kBatch = 4;
  for (; words.size() >= kBatch; words = words.subspan(kBatch)) {
    std::array<uint64_t, kBatch> batch{};
    std::array<uint32_t, kBatch> places{};
#pragma GCC unroll 4
    for (size_t i = 0; i < kBatch; ++i) batch[i] = words[i];
#pragma GCC unroll 4
    for (size_t i = 0; i < kBatch; ++i) places[i] = place_for(key_in(batch[i]));
#pragma GCC unroll 4
    for (size_t i = 0; i < kBatch; ++i) out[places[i]] = batch[i];
  }
  for (const uint64_t word : words) out[place_for(key_in(word))] = word;
}

// A radix sort of two-digit keys. A digit has about as many possible values as there are numbers.
Words sorted_keys(std::span<const double> numbers) {
  const int bits = std::clamp(static_cast<int>(std::bit_width(numbers.size())) - 1, 4, 12);
  const uint32_t digits = 1U << bits;
  Words keys(numbers.size());
  HWY_DYNAMIC_DISPATCH(keys_kernel)(numbers, 2 * bits, keys.data());

  Indexes places(2 * digits, 0);
  uint32_t* const low = places.data();
  uint32_t* const high = low + digits;
  for (const uint64_t word : keys) {
    ++low[key_in(word) & (digits - 1)];
    ++high[key_in(word) >> bits];
  }
  for (uint32_t i = 0, lows = 0, highs = 0; i < digits; ++i) {
    lows += std::exchange(low[i], lows);
    highs += std::exchange(high[i], highs);
  }
  Words by_low(keys.size());
  scatter(keys, by_low.data(), [=](uint32_t key) { return low[key & (digits - 1)]++; });
  scatter(by_low, keys.data(), [=](uint32_t key) { return high[key >> bits]++; });
  return keys;
}

void sort_indexes(std::span<uint32_t> indexes, std::span<const double> numbers) {
  constexpr size_t kFew = 16;
  if (indexes.size() <= kFew) {
    std::ranges::sort(indexes, {}, [&](uint32_t i) { return numbers[i]; });
    return;
  }
  Values own(indexes.size());
  for (size_t i = 0; i < own.size(); ++i) own[i] = numbers[indexes[i]];
  Indexes order = order_of(own.span());
  for (uint32_t& i : order) i = indexes[i];
  std::ranges::copy(order, indexes.begin());
}

// The numbers that a sort would put at the nearby indexes `low` and `high`. A sample gives two
// bounds between which they probably lie, and only the numbers within the bounds are kept (Floyd
// and Rivest). When that stops working, the remaining numbers are sorted.
std::pair<double, double> numbers_at(std::span<double> numbers, size_t low, size_t high) {
  constexpr size_t kFew = 64;  // few enough for a sorting network alone
  Values kept;
  std::array<double, kFew> room{};
  while (numbers.size() > kFew) {
    const bool many = numbers.size() > 8 * kFew;
    const std::span sample(room.data(), many ? kFew : kFew / 4);
    const size_t margin = many ? 10 : 4;
    const size_t step = numbers.size() / sample.size();
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = numbers[i * step];
    sort_numbers(sample);
    const size_t middle = low * sample.size() / numbers.size();
    const double from = middle < margin ? -DBL_MAX : sample[middle - margin];
    const double to = middle + margin >= sample.size() ? DBL_MAX : sample[middle + margin];
    Values band(numbers.size());
    const auto [lower, size] = HWY_DYNAMIC_DISPATCH(band_kernel)(numbers, from, to, band.data());
    if (low < lower || high >= lower + size) break;
    if (from == to) return {from, to};
    if (size > numbers.size() / 8 * 7) break;
    kept = std::move(band);
    numbers = {kept.data(), size};
    low -= lower;
    high -= lower;
  }
  sort_numbers(numbers);
  return {numbers[low], numbers[high]};
}

}  // namespace

void sort_numbers(std::span<double> numbers) {
  thread_local const hwy::Sorter sorter;
  sorter(numbers.data(), numbers.size(), hwy::SortAscending());
}

// Sorts by short keys. Numbers that have equal keys and are out of order are then sorted exactly.
Indexes order_of(std::span<const double> numbers) {
  const Words keys = sorted_keys(numbers);
  Indexes order(keys.size());
  double previous = -DBL_MAX;
  for (size_t i = 0; i < keys.size(); ++i) {
    order[i] = index_in(keys[i]);
    if (numbers[order[i]] < previous) {
      const uint32_t key = key_in(keys[i]);
      size_t first = i;
      while (first > 0 && key_in(keys[first - 1]) == key) --first;
      for (; i + 1 < keys.size() && key_in(keys[i + 1]) == key; ++i) {
        order[i + 1] = index_in(keys[i + 1]);
      }
      sort_indexes({&order[first], i + 1 - first}, numbers);
    }
    previous = numbers[order[i]];
  }
  return order;
}

double nth_of(std::span<double> numbers, size_t n) { return numbers_at(numbers, n, n).first; }

double quantile_of(std::span<double> numbers, double level) {
  const auto [index, fraction] = place_of_quantile(numbers.size(), level);
  const auto [low, high] = numbers_at(numbers, index, index + (fraction == 0 ? 0 : 1));
  return part_way(low, high, fraction);
}

}  // namespace mimsy
#endif
