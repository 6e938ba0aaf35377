// The rows of a repeat.
#include "mimsy/series/repeat.h"

#include <algorithm>
#include <cmath>

#include "mimsy/interrupt.h"
#include "mimsy/series/carrying.h"

namespace mimsy {
namespace {

constexpr size_t kRowsInBatch = 2048;

// Rows stand in for days, so that the operations of the language apply to them as they are.
Days days_for_rows(size_t count) {
  return Days(0, Bits(words_for(count), ~uint64_t{0})).between({0, static_cast<Day>(count) - 1});
}

Values evaluate(const Formula& formula, size_t count,
                const std::function<Values(const RowValue&)>& read) {
  if (formula.size() == 1) {
    const auto* value = std::get_if<RowValue>(&formula.front());
    return value != nullptr ? read(*value) : Values(count, std::get<double>(formula.front()));
  }
  const Days rows = days_for_rows(count);
  std::vector<Argument> stack;
  for (const auto& item : formula) {
    if (const auto* value = std::get_if<RowValue>(&item)) {
      stack.emplace_back(make_value(keep_finite(rows, read(*value))));
    } else if (const auto* number = std::get_if<double>(&item)) {
      stack.emplace_back(*number);
    } else {
      const Operation& operation = *std::get<const Operation*>(item);
      const size_t first = stack.size() - operation.parameters.size();
      ValuePtr result = operation.run(std::span(stack).subspan(first));
      stack.resize(first);
      stack.emplace_back(std::move(result));
    }
  }
  return std::get<ValuePtr>(stack.back())->series().spread_over(rows);
}

}  // namespace

std::pair<int, int> step_bounds(const RepeatedAttribute& attribute) {
  const auto bound = [](Period end, int outward) {
    if (const int* step = std::get_if<int>(&end)) return *step;
    const int most = static_cast<int>(most_days_in(end));
    return is_backward(end) == (outward < 0) ? outward * most : 0;
  };
  return {bound(attribute.from, -1), bound(attribute.to, 1)};
}

Repeat::Repeat(const Days& events, Days anchor, std::vector<RepeatedAttribute> attributes)
    : anchor_(std::move(anchor)),
      attributes_(std::move(attributes)),
      events_(events.list()),
      before_(anchor_.indexes_of(events)),
      on_anchor_(events.mark(anchor_)) {
  for (const RepeatedAttribute& attribute : attributes_) {
    for (const auto& item : attribute.formula) {
      const auto* value = std::get_if<RowValue>(&item);
      if (value == nullptr) continue;
      auto& [on_days, at_events] = inputs_[value];
      on_days = value->series.spread_over(anchor_);
      if (value->since_event) at_events = last_known(value->series, events).spread_over(events);
    }
  }
}

// They may lie outside the anchor.
Repeat::Indexes Repeat::indexes_of(size_t event, const RepeatedAttribute& attribute) const {
  const ptrdiff_t before = before_[event];
  const ptrdiff_t up_to = before + (test_bit(on_anchor_, event) ? 1 : 0);
  const auto days_before = [&](Period span, int more) -> ptrdiff_t {
    return anchor_.count_before(add_span(events_[event], std::get<Span>(span)) + more);
  };
  const int* first = std::get_if<int>(&attribute.from);
  const int* last = std::get_if<int>(&attribute.to);
  return {
      first == nullptr ? days_before(attribute.from, 0)
                       : *first + (*first > 0 ? up_to - 1 : before),
      last == nullptr ? days_before(attribute.to, 1) : *last + (*last >= 0 ? up_to : before + 1)};
}

int Repeat::step_at(size_t event, ptrdiff_t index) const {
  const auto step = static_cast<int>(index - before_[event]);
  return step < 0 || test_bit(on_anchor_, event) ? step : step + 1;
}

bool Repeat::next(RepeatRows& rows) {
  if (next_event_ == events_.size()) return false;
  check_interrupt();
  rows.events.clear();
  rows.steps.clear();
  rows.days.clear();
  for (; next_event_ < events_.size() && rows.days.size() < kRowsInBatch; ++next_event_) {
    Indexes shown{std::ssize(anchor_), 0};
    for (const RepeatedAttribute& attribute : attributes_) {
      const Indexes own = indexes_of(next_event_, attribute);
      shown = {std::min(shown.begin, own.begin), std::max(shown.end, own.end)};
    }
    for (ptrdiff_t i = std::max<ptrdiff_t>(shown.begin, 0);
         i < std::min(shown.end, std::ssize(anchor_)); ++i) {
      rows.events.push_back(next_event_);
      rows.steps.push_back(step_at(next_event_, i));
      rows.days.push_back(i);
    }
  }
  rows.values.clear();
  for (size_t i = 0; i < attributes_.size(); ++i) rows.values.push_back(values_in(rows, i));
  return true;
}

Values Repeat::values_in(const RepeatRows& rows, size_t attribute) const {
  const size_t count = rows.days.size();
  const RepeatedAttribute& own = attributes_[attribute];
  Values values = evaluate(own.formula, count, [&](const RowValue& value) {
    const auto& [on_days, at_events] = inputs_.at(&value);
    Values now = gather(on_days, rows.days);
    if (!value.since_event) return now;
    return calculate(*value.since_event, now, gather(at_events, rows.events), count).values;
  });
  if (attributes_.size() == 1) return values;
  Indexes shown{};
  for (size_t i = 0; i < count; ++i) {
    if (i == 0 || rows.events[i] != rows.events[i - 1]) shown = indexes_of(rows.events[i], own);
    if (rows.days[i] < shown.begin || rows.days[i] >= shown.end) values[i] = NAN;
  }
  return values;
}

std::pair<std::optional<int>, std::optional<int>> Repeat::steps_of(size_t event,
                                                                   size_t attribute) const {
  const RepeatedAttribute& own = attributes_[attribute];
  const auto is_covered = [&](Period end) {
    const Span* span = std::get_if<Span>(&end);
    return span == nullptr ||
           (!anchor_.empty() &&
            DayRange{anchor_.first(), anchor_.last()}.contains(add_span(events_[event], *span)));
  };
  const auto [begin, end] = indexes_of(event, own);
  const int* first = std::get_if<int>(&own.from);
  const int* last = std::get_if<int>(&own.to);
  std::pair<std::optional<int>, std::optional<int>> steps;
  if (is_covered(own.from)) steps.first = first != nullptr ? *first : step_at(event, begin);
  if (is_covered(own.to)) steps.second = last != nullptr ? *last : step_at(event, end - 1);
  return steps;
}

void Repeat::for_each_step(size_t attribute, const Days& days,
                           const std::function<void(int, const Values&)>& visit) const {
  const Days starts = days & anchor_;
  if (starts.empty()) return;
  std::map<const RowValue*, Values> at_starts;
  for (const auto& item : attributes_[attribute].formula) {
    if (const auto* value = std::get_if<RowValue>(&item); value != nullptr && value->since_event) {
      at_starts[value] = last_known(value->series, starts).spread_over(anchor_);
    }
  }
  const auto size = static_cast<int>(anchor_.size());
  const auto first = static_cast<int>(anchor_.count_before(starts.first()));
  const auto last = static_cast<int>(anchor_.count_before(starts.last()));
  const auto [least, most] = step_bounds(attributes_[attribute]);
  for (int step = std::max(least, -last); step <= std::min(most, size - 1 - first); ++step) {
    check_interrupt();
    const int begin = std::max(first, -step);
    const int end = std::min(last + 1, size - step);
    visit(step, evaluate(attributes_[attribute].formula, end - begin, [&](const RowValue& value) {
            Values now = inputs_.at(&value).first.slice(begin + step, end + step);
            if (!value.since_event) return now;
            const Values then = at_starts.at(&value).slice(begin, end);
            return calculate(*value.since_event, now, then, now.size()).values;
          }));
  }
}

}  // namespace mimsy
