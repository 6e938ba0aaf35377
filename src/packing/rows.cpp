// Rows of one symbol, unpacked.
#include "mimsy/packing/rows.h"

#include <algorithm>
#include <numeric>

namespace mimsy::packing {

Rows::Rows(size_t columns, std::span<const Day> days)
    : columns_(columns),
      first_cell_(1 + words_for(columns)),
      stride_(first_cell_ + columns),
      size_(days.size()),
      words_(size_ * stride_, 0) {
  for (size_t row = 0; row < days.size(); ++row) words_[row * stride_] = days[row];
}

// A vector with an allocator of its own would copy and clear its words one by one.
void Rows::grow(size_t words) {
  Words grown(words);
  std::fill(std::copy(words_.begin(), words_.end(), grown.begin()), grown.end(), 0);
  words_ = std::move(grown);
}

std::vector<Day> Rows::days(size_t begin, size_t end) const {
  std::vector<Day> result(end - begin);
  for (size_t row = begin; row < end; ++row) result[row - begin] = day(row);
  return result;
}

std::optional<Day> Rows::sort_by_day() {
  std::vector<Day> keys = days(0, size());
  if (!std::ranges::is_sorted(keys)) {
    std::vector<uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t row) { return keys[row]; });
    Rows sorted(columns_);
    sorted.reserve(size_);
    for (const uint32_t row : order) sorted.append(words(row));
    *this = std::move(sorted);
    keys = days(0, size());
  }
  const auto twice = std::ranges::adjacent_find(keys);
  return twice == keys.end() ? std::nullopt : std::optional(*twice);
}

Series series_in(const Rows& rows, size_t column) {
  Values values(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) values[row] = rows.number(row, column);
  return keep_finite(rows.day_set(), values);
}

}  // namespace mimsy::packing
