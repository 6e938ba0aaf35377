// What becomes of a file's rows that have the same symbol and day.
#pragma once

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"

namespace mimsy::feed {

// Rows that repeat one another are one row. If they disagree, none of them can be trusted, except
// as these say.
struct RepeatRules {
  // A vendor may give today's row twice, once as it stood during trading.
  bool last_day_may_come_twice = false;
  // A regular and a special dividend add up. The rows then end with a further cell, which tells two
  // equal dividends from one that is repeated.
  std::optional<size_t> dividend;
};

// The rows must be in order. Gives rows of `columns` cells, and adds to `notes` what it has
// settled.
packing::Rows without_repeats(const Stock& stock, size_t columns, const RepeatRules& rules,
                              BadRows& bad_rows, std::vector<std::string>& notes);

}  // namespace mimsy::feed
