// The mean of a value within each decile of a key, across stocks and day by day.
#pragma once

#include <array>
#include <functional>

#include "mimsy/series/series.h"

namespace mimsy {

// Of the n stocks with a key on a day, one that g others exceed is in group floor(10 g / n).
class DecileMeans {
 public:
  // Reads each key twice rather than keep it, and needs 8 bytes for each stock and day.
  DecileMeans(size_t stocks, const std::function<Series(size_t)>& key_of,
              const std::function<Series(size_t)>& value_of);

  // On the days of one of the keys, the mean of its group.
  Series mean_for(const Series& key) const;

 private:
  static constexpr size_t kGroups = 10;

  void find_bounds(size_t stocks, const std::function<Series(size_t)>& key_of);
  // For each day of `key`, its place in `groups_`.
  std::vector<uint32_t> places_of(const Series& key) const;

  struct Group {
    double sum = 0;
    double count = 0;
  };

  Days days_;
  // A key is past group k if bound k exceeds it.
  std::array<Values, kGroups - 1> bounds_;
  std::vector<Group> groups_;
};

}  // namespace mimsy
