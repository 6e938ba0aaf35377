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
// Gives the linked table, or links one with the usual name and owner, as after a partial restore.
Oid adopt_action_table(Relation prices);
Oid find_or_create_action_table(Relation prices);

// A table in the format of 0.1.0 lacks the columns for verdicts and seams, until it is widened.
bool is_action_table_of_first_release(Oid table);
void widen_action_table(Oid table);

// An editable copy of one symbol's rows in the table of actions.
class ActionRecord {
 public:
  // Reads the symbol's latest rows, including this transaction's own changes.
  static ActionRecord read(Relation table, const std::string& symbol);
  // Replaces the symbol's stored rows with this record, unless nothing differs.
  void write(Relation table, const std::string& symbol) const;

  bool operator==(const ActionRecord&) const = default;
  bool empty() const { return *this == ActionRecord(); }

  std::map<Day, double>& operator[](ActionColumn column) { return columns_.at(column); }
  Series series(ActionColumn column) const;

  // Removes the column's values on those days, and gives how many there were.
  size_t erase(ActionColumn column, DayRange days);
  // Sets `value` over `days`, in a column where each value holds until the next one.
  void set_steps(ActionColumn column, DayRange days, double value);

 private:
  std::array<std::map<Day, double>, kActionColumns.size()> columns_;
};

}  // namespace mimsy::postgres
