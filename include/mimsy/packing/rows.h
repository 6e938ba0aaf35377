// Rows of one symbol, unpacked.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mimsy/day.h"
#include "mimsy/prefetch.h"
#include "mimsy/series/series.h"

namespace mimsy::packing {

// The bits of a double or of an int64_t.
using Cell = uint64_t;

enum class CellType : uint8_t { kFloat = 1, kInteger = 2 };

// A row is a sequence of words: its day and a tag, a bit for each column that is not NULL, then the
// cells. A NULL's cell is 0, so equal rows are equal words. The tag is a file's line number, or 0.
class Rows {
 public:
  // Starts with a row of NULLs for each of `days`.
  explicit Rows(size_t columns = 0, std::span<const Day> days = {});

  size_t columns() const { return columns_; }
  size_t size() const { return size_; }
  size_t bytes_held() const { return words_.size() * sizeof(uint64_t); }
  bool empty() const { return size_ == 0; }

  Day day(size_t row) const { return static_cast<Day>(words_[row * stride_]); }
  uint32_t tag(size_t row) const { return words_[row * stride_] >> 32; }
  std::optional<Cell> cell(size_t row, size_t column) const {
    if (!test_bit(words_, (row * stride_ + 1) * 64 + column)) return {};
    return words_[row * stride_ + first_cell_ + column];
  }
  // The cell of a float column as a double, with NaN for NULL.
  double number(size_t row, size_t column) const {
    return std::bit_cast<double>(cell(row, column).value_or(kNaN));
  }
  std::span<const uint64_t> words(size_t row) const { return {&words_[row * stride_], stride_}; }
  std::span<const uint64_t> words() const { return {words_.data(), size_ * stride_}; }

  // Adds a row of NULLs, and returns its index.
  size_t add(Day day, uint32_t tag = 0) {
    extend(1)[0] = uint64_t{tag} << 32 | static_cast<uint32_t>(day);
    return size_ - 1;
  }
  // The cell must still be NULL.
  void set(size_t row, size_t column, Cell cell) {
    set_bit(words_, (row * stride_ + 1) * 64 + column);
    words_[row * stride_ + first_cell_ + column] = cell;
  }

  void reserve(size_t rows) {
    if (rows * stride_ > words_.size()) grow(rows * stride_);
  }
  void prefetch_next_row() const { prefetch_items(words_.data() + size_ * stride_, stride_); }
  // Adds rows of zeros, and gives their words.
  std::span<uint64_t> extend(size_t rows) {
    if ((size_ + rows) * stride_ > words_.size()) reserve(std::max(size_ + rows, size_ * 2));
    return {words_.data() + std::exchange(size_, size_ + rows) * stride_, rows * stride_};
  }
  // Adds whole rows, as words() gives them.
  void append(std::span<const uint64_t> rows) {
    std::copy(rows.begin(), rows.end(),
              extend(rows.size() == stride_ ? 1 : rows.size() / stride_).begin());
  }
  void append_untagged(std::span<const uint64_t> row) {
    const std::span copy = extend(1);
    std::copy(row.begin() + 1, row.end(), copy.begin() + 1);
    copy[0] = static_cast<uint32_t>(row[0]);
  }

  std::vector<Day> days(size_t begin, size_t end) const;
  // Both need the rows to be in order of day, and day_range() needs at least one row.
  Days day_set() const { return Days::of(days(0, size_)); }
  DayRange day_range() const { return {day(0), day(size_ - 1)}; }
  // A stable sort. Returns the first day that has more than one row, if there is such a day.
  std::optional<Day> sort_by_day();

 private:
  static constexpr Cell kNaN = 0x7ff8'0000'0000'0000;

  void grow(size_t words);

  size_t columns_;
  size_t first_cell_;
  size_t stride_;
  size_t size_;
  Words words_;  // zero beyond the rows
};

// A float column as a series. The rows must be in order, with no day twice.
Series series_in(const Rows& rows, size_t column);

}  // namespace mimsy::packing
