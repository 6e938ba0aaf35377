// Makes daily bars from intraday ones.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mimsy/day.h"

namespace mimsy::feed {

// Joins a day's bars into one as they come. A symbol's bars of one day must come together, though
// other symbols' may lie between them.
class DailyBars {
 public:
  struct Bar {
    Day day;
    size_t line;
    int first_second;
    int last_second;
    std::vector<double> numbers;
  };

  explicit DailyBars(std::span<const std::string> columns);

  // Gives the symbol's bar for another day, which is then complete.
  std::optional<Bar> add(std::string_view symbol, Bar bar);
  const std::map<std::string, Bar, std::less<>>& unfinished() const { return bars_; }

 private:
  enum class Fold { kFirst, kHighest, kLowest, kSum, kLast };

  std::vector<Fold> folds_;
  std::map<std::string, Bar, std::less<>> bars_;
};

}  // namespace mimsy::feed
