// Aggregates over a frame of rows that SQL moves a row at a time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "mimsy/series/folds.h"

namespace mimsy {

// A row's arguments, with NaN for NULL. A row whose x or y is not finite has no value.
struct FrameRow {
  double x;
  double y;
};

// The state of one aggregate. Rows must be removed in the order in which they were added.
class FrameAggregate {
 public:
  virtual ~FrameAggregate() = default;

  void add(FrameRow row);
  void remove(FrameRow row);
  // The aggregate over the frame, or nothing for NULL. A cross gives 1 or 0.
  std::optional<double> result() const;

 protected:
  size_t count() const { return count_; }
  bool last_row_has_value() const { return last_row_has_value_; }

 private:
  // These are called only for rows that have values. count() includes the row, and is never 0.
  virtual void push(FrameRow row) = 0;
  virtual void pop(FrameRow row) = 0;
  virtual std::optional<double> value() const = 0;

  size_t count_ = 0;
  bool last_row_has_value_ = false;
};

struct FrameFunction {
  enum class Second { kNone, kPeriod, kNumber };

  std::string_view name;
  Second second;  // the argument after x
  std::unique_ptr<FrameAggregate> (*make)(Frame frame, int period);
  std::string_view summary;
};

std::span<const FrameFunction> frame_functions();

}  // namespace mimsy
