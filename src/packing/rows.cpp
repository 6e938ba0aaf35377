// Rows of one symbol, unpacked.
#include "mimsy/packing/rows.h"

#include <algorithm>
#include <numeric>

namespace mimsy::packing {

std::vector<Day> Rows::days(size_t begin, size_t end) const {
  std::vector<Day> result(end - begin);
  for (size_t row = begin; row < end; ++row) result[row - begin] = day(row);
  return result;
}

void Rows::sort_by_day() {
  const std::vector<Day> keys = days(0, size());
  if (std::ranges::is_sorted(keys)) return;
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t row) { return keys[row]; });
  Rows sorted(columns_);
  sorted.words_.reserve(words_.size());
  for (const uint32_t row : order) sorted.append(words(row));
  *this = std::move(sorted);
}

}  // namespace mimsy::packing
