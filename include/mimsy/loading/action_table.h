// The table of splits and dividends that goes with a table of prices, such as prices_actions.
//
// It is an ordinary fastarray table, so it is dumped and kept private as any other. Mimsy reads it
// for whoever may read the prices, and writes it for whoever may write them.
#pragma once

#include <array>
#include <map>

#include "mimsy/fastarray/layout.h"
#include "mimsy/market/actions.h"
#include "mimsy/pg/relation.h"

namespace mimsy::postgres {

// InvalidOid if there is none.
Oid find_action_table(Relation prices);
// Takes up one that has the usual name and owner but is not linked, as after a partial restore.
Oid adopt_action_table(Relation prices);
Oid find_or_create_action_table(Relation prices);

// A table that release 0.1.0 made lacks the columns for verdicts and seams, until it is widened.
bool is_action_table_of_first_release(Oid table);
void widen_action_table(Oid table);

// One symbol's actions, to be changed.
class ActionRecord {
 public:
  // Its latest rows.
  static ActionRecord read(Relation table, const std::string& symbol);
  // Replaces them, unless they are the same.
  void write(Relation table, const std::string& symbol) const;

  bool operator==(const ActionRecord&) const = default;
  bool empty() const { return *this == ActionRecord(); }

  std::map<Day, double>& operator[](ActionColumn column) { return columns_.at(column); }
  Series series(ActionColumn column) const;

  // Gives how many there were.
  size_t erase(ActionColumn column, DayRange days);
  // For a column whose values hold until the next.
  void set_steps(ActionColumn column, DayRange days, double value);

 private:
  std::array<std::map<Day, double>, kActionColumns.size()> columns_;
};

}  // namespace mimsy::postgres
