// Puts an answer's rows in the order that the query asks for, and keeps the first of them.
#pragma once

#include <deque>

#include "mimsy/sinks/repeat.h"

namespace mimsy {

struct Ordering {
  struct Key {
    enum class Of { kAttribute, kDate, kSymbol };

    Of of;
    size_t attribute;
    bool descending;
  };

  bool any() const { return !keys.empty() || limit; }

  // Rows that tie on them all stay in order of symbol and date. One with no value comes last.
  std::vector<Key> keys;
  std::optional<size_t> limit;
  size_t skipped = 0;           // how many of the rows within the limit are passed over
  bool for_each_stock = false;  // so that each stock's rows are ordered and limited by themselves
  size_t shown = 0;             // how many attributes are given; any after them are only keys
};

class OrderedRows {
 public:
  explicit OrderedRows(const Ordering& ordering) : ordering_(ordering) {}

  // Takes all the rows of the next stock, which have no repeat.
  void add(const RowBlock& block);
  // Whether no later stock could be in the answer.
  bool is_complete() const;
  // Gives the next rows, once all have been added. Their symbols last as long as this object.
  bool pop(RowBlock& block);

 private:
  // The places of the rows from `first` on, in order and within the limit.
  Indexes best_from(size_t first) const;
  void keep_from(size_t first, std::span<const uint32_t> places);
  // Leaves just those of them that are to be given.
  void settle_from(size_t first);

  const Ordering& ordering_;
  std::deque<std::string> symbols_;
  // These three have an entry for each row.
  std::vector<uint32_t> stocks_;
  std::vector<Day> dates_;
  std::vector<std::vector<double>> values_;
  std::optional<size_t> given_;
};

}  // namespace mimsy
