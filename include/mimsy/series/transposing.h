// Going date by date through values that lie stock by stock.
#pragma once

#include <functional>
#include <span>

#include "mimsy/day.h"

namespace mimsy {

// Part of a series: whole words of its days, as in Days, and the values on them.
struct Strip {
  size_t first_word;
  std::span<const uint64_t> words;
  double* values;
};

struct DateVisitor {
  // Gets each date in turn, with the values on it in no particular order.
  std::function<void(Day, std::span<double>)> visit;
  // Whether what it leaves in their places replaces them.
  bool replaces;
  // For the dates that are gathered at once. There is always room for one.
  size_t most_bytes;
};

// Uses up the strips.
void visit_dates(std::span<Strip> strips, const DateVisitor& visitor);

}  // namespace mimsy
