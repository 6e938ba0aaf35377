// Rows of one symbol, unpacked.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/series/bits.h"

namespace mimsy::packing {

// The bits of a double or of an int64_t.
using Cell = uint64_t;

enum class CellType : uint8_t { kFloat = 1, kInteger = 2 };

// A row is a run of words: its day, a bit for each column that is not NULL, then the cells.
// A NULL's cell is 0, so equal rows are equal words.
class Rows {
 public:
  // With a row of NULLs for each of `days`.
  explicit Rows(size_t columns = 0, std::span<const Day> days = {});

  size_t size() const { return words_.size() / stride_; }
  bool empty() const { return words_.empty(); }

  Day day(size_t row) const { return static_cast<Day>(words_[row * stride_]); }
  std::optional<Cell> cell(size_t row, size_t column) const {
    if (!test_bit(words_, (row * stride_ + 1) * 64 + column)) return {};
    return words_[row * stride_ + first_cell_ + column];
  }
  std::span<const uint64_t> words(size_t row) const { return {&words_[row * stride_], stride_}; }

  // Adds a row of NULLs, and returns its index.
  size_t add(Day day) {
    words_.resize(words_.size() + stride_);
    words_[words_.size() - stride_] = day;
    return size() - 1;
  }
  void set(size_t row, size_t column, Cell cell) {
    set_bit(words_, (row * stride_ + 1) * 64 + column);
    words_[row * stride_ + first_cell_ + column] = cell;
  }

  // Adds whole rows, as words() gives them.
  void append(std::span<const uint64_t> rows) {
    words_.insert(words_.end(), rows.begin(), rows.end());
  }
  std::span<const uint64_t> words() const { return words_; }

  std::vector<Day> days(size_t begin, size_t end) const;
  // Gives the first day that has two rows, if any has.
  std::optional<Day> sort_by_day();

 private:
  size_t columns_;
  size_t first_cell_;
  size_t stride_;
  std::vector<uint64_t> words_;
};

}  // namespace mimsy::packing
