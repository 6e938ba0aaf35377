// The mean of a value within each decile of a key.
#include "mimsy/series/deciles.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "mimsy/interrupt.h"
#include "mimsy/series/pointwise.h"

namespace mimsy {

DecileMeans::DecileMeans(size_t stocks, const std::function<Series(size_t)>& key_of,
                         const std::function<Series(size_t)>& value_of) {
  find_bounds(stocks, key_of);
  groups_.resize(days_.size() * kGroups);
  for (size_t stock = 0; stock < stocks; ++stock) {
    const Series key = key_of(stock);
    const Series value = value_of(stock);
    const Days days = key.days & value.days;
    const Values values = value.on(days);
    size_t next = 0;
    for (const uint32_t place : places_of({days, key.on(days)})) {
      groups_[place].sum += values[next++];
      groups_[place].count += 1;
    }
  }
}

void DecileMeans::find_bounds(size_t stocks, const std::function<Series(size_t)>& key_of) {
  std::unordered_map<Day, std::vector<double>> keys;
  for (size_t stock = 0; stock < stocks; ++stock) {
    const Series key = key_of(stock);
    days_ = days_ | key.days;
    size_t next = 0;
    key.days.for_each([&](Day day) { keys[day].push_back(key.values[next++]); });
  }
  for (Values& bound : bounds_) bound = Values(days_.size());
  size_t index = 0;
  days_.for_each([&](Day day) {
    check_interrupt();
    std::vector<double>& all = keys[day];
    auto settled = all.begin();
    for (size_t k = 1; k < kGroups; ++k) {
      const auto bound = all.begin() + static_cast<ptrdiff_t>((k * all.size() - 1) / kGroups);
      std::nth_element(std::exchange(settled, bound), bound, all.end(), std::greater());
      bounds_[k - 1][index] = *bound;
    }
    ++index;
  });
}

std::vector<uint32_t> DecileMeans::places_of(const Series& key) const {
  const std::vector<uint32_t> indexes = days_.indexes_of(key.days);
  std::vector<uint32_t> places = indexes;
  for (uint32_t& place : places) place *= kGroups;
  for (const Values& bound : bounds_) {
    const Bits past =
        mark_where(Comparison::kGreater, gather(bound, indexes), key.values, key.size());
    for (size_t i = 0; i < places.size(); ++i) places[i] += test_bit(past, i) ? 1 : 0;
  }
  return places;
}

Series DecileMeans::mean_for(const Series& key) const {
  const Days days = key.days & days_;
  Values means(days.size());
  size_t next = 0;
  for (const uint32_t place : places_of({days, key.on(days)})) {
    means[next++] = groups_[place].sum / groups_[place].count;
  }
  return keep_finite(days, means);
}

}  // namespace mimsy
