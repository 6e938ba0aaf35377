// The rows of a repeat.
#include "mimsy/series/repeat.h"

#include <algorithm>
#include <cmath>

#include "mimsy/interrupt.h"

namespace mimsy {
namespace {

std::vector<double> values_on(const Days& days, Operand operand) {
  const auto* constant = std::get_if<double>(&operand);
  std::vector<double> result(days.size(), constant != nullptr ? *constant : NAN);
  if (constant != nullptr) return result;
  const Series& series = *std::get<const Series*>(operand);
  const Days common = days & series.days;
  const Values values = series.on(common);
  size_t next = 0;
  for (const uint32_t index : days.indexes_of(common)) result[index] = values[next++];
  return result;
}

}  // namespace

RepeatRows::RepeatRows(const Days& events, const Days& anchor,
                       std::span<const RepeatedAttribute> attributes)
    : events_(events.list()) {
  if (events_.empty()) return;
  days_ = anchor.list();
  for (const RepeatedAttribute& attribute : attributes) {
    columns_.push_back({attribute, values_on(anchor, attribute.value)});
  }
  row_.values.resize(columns_.size());
}

void RepeatRows::start_event(Day event) {
  const auto count_before = [&](Day day) {
    return std::ranges::lower_bound(days_, day) - days_.begin();
  };
  row_.event = event;
  before_ = count_before(event);
  up_to_ = count_before(event + 1);
  index_ = std::ssize(days_);
  end_ = 0;
  for (Column& column : columns_) {
    const auto& [value, from, to] = column.attribute;
    if (const auto* step = std::get_if<int>(&from)) {
      column.begin = *step > 0 ? up_to_ + *step - 1 : before_ + *step;
    } else {
      column.begin = count_before(add_span(event, std::get<Span>(from)));
    }
    if (const auto* step = std::get_if<int>(&to)) {
      column.end = *step >= 0 ? up_to_ + *step : before_ + *step + 1;
    } else {
      column.end = count_before(add_span(event, std::get<Span>(to)) + 1);
    }
    index_ = std::min(index_, std::max<ptrdiff_t>(column.begin, 0));
    end_ = std::max(end_, std::min(column.end, std::ssize(days_)));
  }
}

const RepeatRow* RepeatRows::next() {
  for (bool any = false; !any; ++index_) {
    while (index_ >= end_) {
      if (next_event_ == events_.size()) return nullptr;
      check_interrupt();
      start_event(events_[next_event_++]);
    }
    row_.day = days_[index_];
    row_.step = static_cast<int>(index_ < up_to_ ? index_ - before_ : index_ - up_to_ + 1);
    for (size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      row_.values[i] = index_ >= column.begin && index_ < column.end ? column.values[index_] : NAN;
      any = any || std::isfinite(row_.values[i]);
    }
  }
  return &row_;
}

}  // namespace mimsy
