// The table of splits and dividends that goes with a table of prices, such as prices_actions.
//
// It is an ordinary fastarray table, so it is dumped and kept private as any other. Mimsy reads it
// for whoever may read the prices, and writes it for whoever may write them.
#pragma once

#include <array>
#include <map>

#include "mimsy/fastarray/layout.h"
#include "mimsy/postgres/relation.h"

namespace mimsy::postgres {

// `adjusted` holds the steps of the prices' basis, and `dividend_as_of` a date_number(); see
// splits.h.
enum ActionColumn : size_t { kSplitColumn, kDividendColumn, kAsOfColumn, kAdjustedColumn };
inline constexpr std::array<const char*, 4> kActionColumns{"split", "dividend", "dividend_as_of",
                                                           "adjusted"};

// InvalidOid if there is none.
Oid find_action_table(Relation prices);
// Takes up one that has the usual name and owner but is not linked, as after a partial restore.
Oid adopt_action_table(Relation prices);
Oid find_or_create_action_table(Relation prices);

// One symbol's latest rows, to be changed and written back.
class ActionRecord {
 public:
  ActionRecord(Relation table, std::string symbol);

  std::map<Day, double>& operator[](ActionColumn column) { return columns_.at(column); }
  Series series(ActionColumn column) const;

  // Says of the splits on these days whether the prices contain them.
  void set_basis(DayRange days, double basis);

  void write() const;

 private:
  Relation table_;
  std::string symbol_;
  std::array<size_t, kActionColumns.size()> places_;
  fastarray::Layout layout_;
  fastarray::Rows stored_;
  std::array<std::map<Day, double>, kActionColumns.size()> columns_;
};

}  // namespace mimsy::postgres
