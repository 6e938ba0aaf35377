// Reduces the rows that a file has for one symbol and day, duplicates or intraday bars, to one row.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <set>
#include "mimsy/day.h"
#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"

namespace mimsy::feed {

// Identical rows count as one. Rows for one symbol and day that disagree are all rejected, except
// in the cases below.
struct DuplicateRules {
  // A vendor may give today's row twice, once as it stood during trading.
  bool last_day_may_come_twice = false;
  // The column of dividends, if a day's dividends (say a regular and a special) are to be added up.
  // Each row then ends with a hash of its text, which tells two equal dividends from a duplicate.
  std::optional<size_t> dividend;
};

// Gives the stock one row of `columns` cells for each day. Its rows must be sorted by day. Each
// conflict that a rule resolves is described in `notes`.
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
    std::set<int> seconds = {};  // of the bars that have been joined, so that none counts twice
  };

  explicit DailyBars(std::span<const std::string> columns);

  // If `bar` starts another day, returns the symbol's previous bar, which is then complete.
  std::optional<Bar> add(std::string_view symbol, Bar bar);
  const std::map<std::string, Bar, std::less<>>& unfinished() const { return bars_; }

 private:
  enum class Fold { kFirst, kHighest, kLowest, kSum, kLast };

  std::vector<Fold> folds_;
  std::map<std::string, Bar, std::less<>> bars_;
};

}  // namespace mimsy::feed
