// SQL's count, min, max, sum and avg, worked out on whole columns of a fastarray table. Each gives
// what PostgreSQL's own would give for the rows in the order of a scan.
#pragma once

#include "mimsy/fastarray/layout.h"
#include "mimsy/series/series.h"

namespace mimsy::fastarray {

// An aggregate's state for one group of rows.
struct Tally {
  __int128 whole = 0;    // the sum or the extreme of integers or days
  double number = -0.0;  // likewise of floats; this zero changes nothing that is added to it
  int64_t count = 0;
};

class ColumnAggregate {
 public:
  // Nothing unless the call is one of those five, on a plain column. This may ereport.
  static std::optional<ColumnAggregate> of(const Aggref& call);

  // InvalidAttrNumber for count(*).
  AttrNumber column() const { return column_; }

  // Adds rows that are known only by their days, for count(*) or an aggregate of a key column.
  void add_days(const Days& days, Tally& tally) const;
  // These take cells as ReadAs::kCells gives them. The second adds each to the next tally that is
  // marked.
  void add_cells(const Values& cells, Tally& tally) const;
  void add_cells(const Values& cells, std::span<const uint64_t> marks, Tally* tallies) const;

  void store(const Tally& tally, TupleTableSlot* slot, AttrNumber number) const;

 private:
  enum class Function { kCount, kMin, kMax, kSum, kAverage };

  ColumnAggregate(Function function, AttrNumber column, Oid input, Oid result)
      : function_(function), column_(column), input_(input), result_(result) {}

  // Calls `loop` with the function that adds one cell to a tally.
  template <class Loop>
  void with_step(Loop loop) const;
  bool is_of_floats() const { return input_ == FLOAT8OID || input_ == FLOAT4OID; }

  Function function_;
  AttrNumber column_;
  Oid input_;
  Oid result_;
};

}  // namespace mimsy::fastarray
