// The rows that one stock gives an answer. With a repeat, each event has a row for each step.
#pragma once

#include <map>
#include <string>

#include <cmath>
#include <functional>
#include "mimsy/packing/bytes.h"
#include "mimsy/series/period.h"

namespace mimsy {

// A series read on the row's date, or its change from its last value on or before the event's.
struct RowValue {
  Series series;
  std::optional<Arithmetic> since_event;
};

// An end in days counts steps; a span takes the days that fall inside it.
struct RepeatedAttribute {
  std::vector<RowValue> inputs;
  Period from;
  Period to;
  // Makes the attribute's values from its inputs' on the same rows. Without it, the attribute is
  // its only input, or if it has none, the constant.
  std::function<Values(std::span<const Values>)> combine = nullptr;
  double constant = NAN;
};

// The rows of some events, in order. A value that is not finite is no value.
struct RepeatRows {
  Indexes events;  // indexes among all the events
  std::vector<int, Uninitialised<int>> steps;
  Indexes days;                // indexes among the anchor's
  std::vector<Values> values;  // for each attribute
};

// The least and the greatest step that an attribute could show.
std::pair<int, int> step_bounds(const RepeatedAttribute& attribute);

// Steps count the days of `anchor`.
class Repeat {
 public:
  Repeat(const Days& events, Days anchor, std::vector<RepeatedAttribute> attributes);
  Repeat(const Repeat&) = delete;

  const std::vector<Day>& events() const { return events_; }

  // False once every event has been given.
  bool next(RepeatRows& rows);

  // The first and last step of an attribute's range, or none if the anchor stops inside a span.
  std::pair<std::optional<int>, std::optional<int>> steps_of(size_t event, size_t attribute) const;

  // For an attribute that counts from the event: the total of its values at each step, from the
  // least, if all of `days` were events.
  std::vector<Total> totals_by_step(size_t attribute, const Days& days) const;

 private:
  struct IndexRange {
    ptrdiff_t begin;
    ptrdiff_t end;
  };

  IndexRange range_of(size_t event, const RepeatedAttribute& attribute) const;
  int step_at(size_t event, ptrdiff_t index) const;
  Values values_in(const RepeatRows& rows, size_t attribute) const;

  Days anchor_;
  std::vector<RepeatedAttribute> attributes_;
  std::vector<Day> events_;
  Indexes before_;  // how many anchor days come before each event
  Bits on_anchor_;
  // For each RowValue: its values on the anchor's days, and if it needs them, at the events.
  std::map<const RowValue*, std::pair<Values, Values>> inputs_;
  size_t next_event_ = 0;
};

// Some of them, by column.
struct RowBlock {
  size_t size() const { return dates.size(); }
  std::string_view symbol_of(size_t row) const { return symbols.empty() ? symbol : symbols[row]; }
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
  // Rows that have been put in order each have a symbol, in place of the block's.
  std::vector<std::string_view> symbols = {};

  // In a backtest's report, some values are indexes into these.
  std::vector<std::string> texts = {};

  // For whoever sends the rows: the messages for some of them, and how many it has formatted so
  // far.
  std::vector<char, Uninitialised<char>> messages = {};
  size_t formatted_rows = 0;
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
