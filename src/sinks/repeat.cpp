// The rows that one stock gives an answer. With a repeat, each event has a row for each step.
#include "mimsy/sinks/repeat.h"

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/series.h"

namespace mimsy {
namespace {

constexpr size_t kRowsInBatch = 2048;

Values evaluate(const RepeatedAttribute& attribute, size_t count,
                const std::function<Values(const RowValue&)>& read) {
  if (attribute.inputs.empty()) return {count, attribute.constant};
  if (!attribute.combine) return read(attribute.inputs.front());
  std::vector<Values> inputs(attribute.inputs.size());
  std::ranges::transform(attribute.inputs, inputs.begin(), read);
  return attribute.combine(inputs);
}

// Adds to totals[k] the changes from each then[i] to now[i + offset + k]. With no arithmetic around
// them they can be summed as they are made, and divided just once for all the steps.
void add_lone_changes(Arithmetic op, const Values& now, const Values& then, int offset,
                      std::span<Total> totals) {
  const Values weights = op == Arithmetic::kSubtract
                             ? Values(then.size(), 1)
                             : calculate(Unary::kPercentPerUnit, then).values;
  const auto add = [&](int begin, int end, int step, size_t steps) {
    check_interrupt();
    if (begin >= end) return;
    add_changes(now.data() + begin + offset + step, then.data() + begin, weights.data() + begin,
                end - begin, totals.subspan(step, steps));
  };
  // A few steps at a time take the days that all of them reach together, and then each its others.
  constexpr int kTogether = 12;
  const auto begin_of = [&](int step) { return std::max(0, -offset - step); };
  const auto end_of = [&](int step) {
    return std::min<int>(then.size(), static_cast<int>(now.size()) - offset - step);
  };
  for (int first = 0; first < std::ssize(totals); first += kTogether) {
    const int last = std::min<int>(first + kTogether, totals.size()) - 1;
    const int begin = begin_of(first);
    const int end = std::max(begin, end_of(last));
    add(begin, end, first, last - first + 1);
    for (int step = first; step <= last; ++step) {
      add(begin_of(step), std::min(begin, end_of(step)), step, 1);
      add(end, end_of(step), step, 1);
    }
  }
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
    for (const RowValue& value : attribute.inputs) {
      auto& [on_days, at_events] = inputs_[&value];
      on_days = value.series.spread_over(anchor_);
      if (value.since_event) at_events = last_known(value.series, events).spread_over(events);
    }
  }
}

// The indexes of the anchor's days at which the attribute shows. They may lie outside the anchor.
Repeat::IndexRange Repeat::range_of(size_t event, const RepeatedAttribute& attribute) const {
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
    IndexRange shown{std::ssize(anchor_), 0};
    for (const RepeatedAttribute& attribute : attributes_) {
      const IndexRange own = range_of(next_event_, attribute);
      shown = {std::min(shown.begin, own.begin), std::max(shown.end, own.end)};
    }
    const ptrdiff_t first = std::max<ptrdiff_t>(shown.begin, 0);
    const size_t count = std::max<ptrdiff_t>(std::min(shown.end, std::ssize(anchor_)) - first, 0);
    const size_t row = rows.days.size();
    rows.events.resize(row + count);
    rows.steps.resize(row + count);
    rows.days.resize(row + count);
    for (size_t i = 0; i < count; ++i) {
      rows.events[row + i] = next_event_;
      rows.steps[row + i] = step_at(next_event_, first + static_cast<ptrdiff_t>(i));
      rows.days[row + i] = first + i;
    }
  }
  rows.values.clear();
  for (size_t i = 0; i < attributes_.size(); ++i) rows.values.push_back(values_in(rows, i));
  return true;
}

Values Repeat::values_in(const RepeatRows& rows, size_t attribute) const {
  const size_t count = rows.days.size();
  const RepeatedAttribute& own = attributes_[attribute];
  Values values = evaluate(own, count, [&](const RowValue& value) {
    const auto& [on_days, at_events] = inputs_.at(&value);
    Values now = gather(on_days, rows.days);
    if (!value.since_event) return now;
    return calculate(*value.since_event, now, gather(at_events, rows.events), count).values;
  });
  if (attributes_.size() == 1) return values;
  IndexRange shown{};
  for (size_t i = 0; i < count; ++i) {
    if (i == 0 || rows.events[i] != rows.events[i - 1]) shown = range_of(rows.events[i], own);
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
           (!anchor_.empty() && anchor_.range().contains(add_span(events_[event], *span)));
  };
  const auto [begin, end] = range_of(event, own);
  const int* first = std::get_if<int>(&own.from);
  const int* last = std::get_if<int>(&own.to);
  std::pair<std::optional<int>, std::optional<int>> steps;
  if (is_covered(own.from)) steps.first = first != nullptr ? *first : step_at(event, begin);
  if (is_covered(own.to)) steps.second = last != nullptr ? *last : step_at(event, end - 1);
  return steps;
}

std::vector<Total> Repeat::totals_by_step(size_t attribute, const Days& days) const {
  const RepeatedAttribute& own = attributes_[attribute];
  const auto [least, most] = step_bounds(own);
  std::vector<Total> totals(std::max(most - least + 1, 0));
  const Days starts = days & anchor_;
  if (starts.empty()) return totals;
  std::map<const RowValue*, Values> at_starts;
  for (const RowValue& value : own.inputs) {
    if (value.since_event)
      at_starts[&value] = last_known(value.series, starts).spread_over(anchor_);
  }
  const auto size = static_cast<int>(anchor_.size());
  const auto first = static_cast<int>(anchor_.count_before(starts.first()));
  const auto end = static_cast<int>(anchor_.count_before(starts.last() + 1));
  const int lowest = std::max(least, 1 - end);
  const int highest = std::min(most, size - 1 - first);
  if (lowest > highest) return totals;
  const std::span reached(&totals[lowest - least], highest - lowest + 1);
  if (!own.combine) {
    const auto& [value, then] = *at_starts.begin();
    add_lone_changes(*value->since_event, inputs_.at(value).first, then.slice(first, end),
                     first + lowest, reached);
    return totals;
  }
  for (int step = lowest; step <= highest; ++step) {
    check_interrupt();
    const int from = std::max(first, -step);
    const int to = std::min(end, size - step);
    totals[step - least] = total_of(evaluate(own, to - from, [&](const RowValue& value) {
      Values now = inputs_.at(&value).first.slice(from + step, to + step);
      if (!value.since_event) return now;
      return calculate(*value.since_event, now, at_starts.at(&value).slice(from, to), now.size())
          .values;
    }));
  }
  return totals;
}

void RowBlock::write(packing::Bytes& out) const {
  append_key(out, symbol);
  append_array(out, dates);
  append_array(out, events);
  append_array(out, steps);
  packing::append_number<uint32_t>(out, values.size());
  for (const Values& column : values) packing::append_bytes(out, std::as_bytes(column.span()));
}

void RowBlock::read(packing::ByteReader& in) {
  symbol = read_key(in);
  dates = read_array<Day>(in);
  events = read_array<Day>(in);
  steps = read_array<int>(in);
  check_days(dates);
  check_days(events);
  if (dates.empty() || steps.size() != events.size() ||
      (!events.empty() && events.size() != size())) {
    packing::throw_corrupt("some rows lack a part");
  }
  values.clear();
  for (auto left = in.number<uint32_t>(); left != 0; --left) {
    const packing::ByteView bytes = in.take(size() * sizeof(double));
    std::memcpy(values.emplace_back(size()).data(), bytes.data(), bytes.size());
  }
}

bool RepeatBlocks::next(RowBlock& block) {
  if (!repeat_.next(rows_)) return false;
  const size_t count = rows_.days.size();
  Bits shown(words_for(count));
  for (const Values& column : rows_.values) {
    std::ranges::transform(shown, mark_finite(column), shown.begin(), std::bit_or());
  }
  block.dates.clear();
  block.events.clear();
  block.steps.clear();
  for (size_t row = 0; row < count; ++row) {
    if (!test_bit(shown, row)) continue;
    block.dates.push_back(days_[rows_.days[row]]);
    block.events.push_back(repeat_.events()[rows_.events[row]]);
    block.steps.push_back(rows_.steps[row]);
  }
  block.values.clear();
  for (const Values& column : rows_.values) {
    block.values.push_back(compress(column, shown, block.size()));
  }
  return true;
}

}  // namespace mimsy
