// Records the splits and dividends of a file, and what it shows of its prices' basis.
#pragma once

#include "mimsy/feed/bad_rows.h"
#include "mimsy/feed/part.h"
#include "mimsy/postgres/action_table.h"
#include "mimsy/postgres/database.h"
#include "mimsy/series/splits.h"

namespace mimsy::postgres {

// A span of prices that has been replaced by one in other shares.
struct Replacement {
  DayRange days;
  Series old_close;
};

class ActionLoader {
 public:
  // Creates the table of actions if the part needs one.
  ActionLoader(Relation prices, const feed::Part& part, const Database& database);

  // Those on record and in the file.
  Splits splits_of(const feed::Stock& stock) const;

  // For a file of splits: moves those that the stored closes contradict to `bad_rows`.
  void reject_misfits(feed::Stock& stock, feed::BadRows& bad_rows) const;

  void add(const feed::Stock& stock, const std::optional<Replacement>& replaced);
  // Counts rows of the file.
  feed::Counts finish();

 private:
  // What becomes of a row, from the least to the most.
  enum Outcome { kUnchanged, kChanged, kAdded };

  void remove_absent(const feed::Stock& stock, ActionRecord& record) const;
  void add_splits(const feed::Stock& stock, ActionRecord& record,
                  std::map<Day, Outcome>& outcomes) const;
  void add_dividends(const feed::Stock& stock, ActionRecord& record,
                     std::map<Day, Outcome>& outcomes) const;

  const feed::Part& part_;
  const Database& database_;
  bool has_prices_;
  std::optional<size_t> split_;
  std::optional<size_t> dividend_;
  std::optional<OpenRelation> table_;
  feed::Counts counts_;
};

}  // namespace mimsy::postgres
