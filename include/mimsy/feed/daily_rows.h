// Reduces the rows that a file has for one symbol and day, duplicates or intraday bars, to one row.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"

namespace mimsy::feed {

// Rows that repeat one another are one row. If they disagree, none of them can be trusted, except
// as these say.
struct DuplicateRules {
  // A vendor may give today's row twice, once as it stood during trading.
  bool last_day_may_come_twice = false;
  // A regular and a special dividend add up. The rows then end with a further cell, which tells two
  // equal dividends from one that is repeated.
  std::optional<size_t> dividend;
};

// The rows must be in order. Gives rows of `columns` cells, and adds to `notes` what it has
// settled.
packing::Rows without_duplicates(const Stock& stock, size_t columns, const DuplicateRules& rules,
                                 BadRows& bad_rows, std::vector<std::string>& notes);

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
