// Records the splits and dividends of a file, and what it shows of its prices' basis.
#pragma once

#include "mimsy/feed/part.h"
#include "mimsy/postgres/action_table.h"
#include "mimsy/series/splits.h"

namespace mimsy::postgres {

class ActionLoader {
 public:
  // Creates the table of actions if the part needs one.
  ActionLoader(Relation prices, const feed::Part& part);

  // Those on record and in the file.
  Splits splits_of(const feed::Stock& stock) const;

  // `replaced` is a span whose prices have just been replaced by some in other shares.
  void add(const feed::Stock& stock, std::optional<DayRange> replaced);
  // Counts rows of the file.
  feed::Counts finish();

 private:
  // What becomes of a row, from the least to the most.
  enum Outcome { kUnchanged, kChanged, kAdded };

  feed::Basis basis_of(const feed::Stock& stock, const ActionRecord& record) const;
  void add_splits(const feed::Stock& stock, ActionRecord& record,
                  std::map<Day, Outcome>& outcomes) const;
  void add_dividends(const feed::Stock& stock, ActionRecord& record,
                     std::map<Day, Outcome>& outcomes) const;

  const feed::Part& part_;
  bool has_prices_;
  std::optional<size_t> split_;
  std::optional<size_t> dividend_;
  std::optional<OpenRelation> table_;
  feed::Counts counts_;
};

}  // namespace mimsy::postgres
