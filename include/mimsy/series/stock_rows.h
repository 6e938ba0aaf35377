// The rows that one stock gives an answer.
#pragma once

#include <string>

#include "mimsy/packing/bytes.h"
#include "mimsy/series/repeat.h"

namespace mimsy {

// Some of them, by column.
struct RowBlock {
  size_t size() const { return dates.size(); }
  Day event_of(size_t row) const { return events.empty() ? dates[row] : events[row]; }
  int step_of(size_t row) const { return steps.empty() ? 0 : steps[row]; }

  // There must be a row.
  void write(packing::Bytes& out) const;
  void read(packing::ByteReader& in);

  std::string symbol;
  std::vector<Day> dates;
  std::vector<Day> events;  // these two are empty without a repeat
  std::vector<int> steps;
  std::vector<Values> values;  // for each attribute; one that is not finite is no value
};

// Calls visit(row, attribute), in order.
template <class Visit>
void for_each_value(const RowBlock& block, Visit visit) {
  for (size_t row = 0; row < block.size(); ++row) {
    for (size_t attribute = 0; attribute < block.values.size(); ++attribute) {
      if (std::isfinite(block.values[attribute][row])) visit(row, attribute);
    }
  }
}

// Leaves out the rows in which no attribute has a value.
class RepeatBlocks {
 public:
  RepeatBlocks(const Days& events, const Days& anchor, std::vector<RepeatedAttribute> attributes)
      : repeat_(events, anchor, std::move(attributes)),
        days_(events.empty() ? std::vector<Day>() : anchor.list()) {}

  // Sets all but the symbol. The block may be empty. False once every event has been given.
  bool next(RowBlock& block);

 private:
  Repeat repeat_;
  std::vector<Day> days_;
  RepeatRows rows_;
};

}  // namespace mimsy
