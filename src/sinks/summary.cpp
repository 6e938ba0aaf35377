// The summary of an event study.
#include "mimsy/sinks/summary.h"

#include <fmt/format.h>
#include <algorithm>
#include <climits>
#include <cstring>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

constexpr size_t kMostKeptValues = 250'000'000;
constexpr size_t kTapeBytes = size_t{1} << 20;

// Keys that tie are one key.
double rounded(double key) {
  return key == std::floor(key) ? key + 0 : *parse_double(fmt::format("{:.12g}", key));
}

size_t words_of_events(size_t count) { return words_for(8 * sizeof(Day) * count); }

// In small steps, so that the tape's own buffer stays small.
void append_to_tape(Tape& tape, packing::ByteView bytes) {
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), tape.most() * sizeof(uint64_t));
    const std::span<uint64_t> words = tape.extend(words_for(8 * size));
    words.back() = 0;
    std::memcpy(words.data(), bytes.data(), size);
    bytes = bytes.subspan(size);
  }
}

void require(bool condition) {
  if (!condition) packing::throw_corrupt("part of a summary is malformed");
}

}  // namespace

Summary::Summary(KeyKind key, std::vector<Horizon> horizons, SummaryMemory memory)
    : key_(key),
      attributes_(horizons.size()),
      memory_(std::move(memory)),
      tape_(kTapeBytes, memory_.make_spill) {
  for (size_t i = 0; i < horizons.size(); ++i) attributes_[i].horizon = horizons[i];
}

Summary::Bucket& Summary::bucket(const Key& key) {
  Bucket& bucket = buckets_[key];
  if (buckets_.size() > kMostKeys) {
    throw Error(sqlstate::kLimit, "summary has more than {} keys", kMostKeys)
        .with_hint(R"(Bucket by something coarser, such as "the decile of" a series.)");
  }
  for (size_t i = bucket.cells.size(); i < attributes_.size(); ++i) {
    keep(attributes_[i].step_count() * sizeof(Cell) / sizeof(double));
    bucket.cells.emplace_back(attributes_[i].step_count());
  }
  return bucket;
}

std::vector<Summary::Bucket*> Summary::buckets_of(const StockEvents& stock, const Days& events) {
  if (events.empty()) return {};
  if (key_ == KeyKind::kNone || key_ == KeyKind::kLabel) {
    return {events.size(),
            &bucket({key_ == KeyKind::kLabel && !stock.label, 0, stock.label.value_or("")})};
  }
  const Values keys = key_ == KeyKind::kSeries ? stock.key.on(events) : Values();
  std::vector<Bucket*> buckets;
  std::map<double, Bucket*> known;
  events.for_each([&](Day day) {
    const double key = key_ == KeyKind::kSeries  ? keys[buckets.size()]
                       : key_ == KeyKind::kYear  ? year_of(day)
                       : key_ == KeyKind::kMonth ? month_of(day)
                                                 : weekday_of(day);
    Bucket*& found = known[key];
    if (found == nullptr) found = &bucket({false, rounded(key), ""});
    buckets.push_back(found);
  });
  return buckets;
}

std::optional<std::string> Summary::text_of(const Key& key) const {
  const auto& [is_missing, number, label] = key;
  if (key_ == KeyKind::kNone || is_missing) return {};
  if (key_ == KeyKind::kLabel) return label;
  if (key_ == KeyKind::kMonth) return std::string(month_name(static_cast<int>(number)));
  if (key_ == KeyKind::kWeekday) return std::string(weekday_name(static_cast<int>(number)));
  return fmt::format("{}", number);
}

void Summary::Bucket::make_room(size_t growth) {
  for (std::vector<Cell>& of_attribute : cells) {
    for (Cell& cell : of_attribute) {
      if (cell.values.capacity() < events.size()) cell.values.reserve(growth * events.size());
      cell.values.resize(events.size(), NAN);
    }
  }
}

size_t Summary::cell_count() const {
  size_t count = 0;
  for (const Attribute& own : attributes_) count += own.step_count();
  return count;
}

void Summary::keep(size_t count) {
  kept_ += count;
  if (kept_ <= kMostKeptValues) return;
  throw Error(sqlstate::kLimit, "summary has more than {} values", kMostKeptValues)
      .with_hint("Take fewer events or steps.");
}

// `totals` has the baselines of one stock, or of several in a row.
void Summary::add_baselines(Attribute& own, std::span<const Total> totals) {
  if (memory_.pass_on) {
    own.baselines.insert(own.baselines.end(), totals.begin(), totals.end());
    held_bytes_ += totals.size_bytes();
    return;
  }
  own.baselines.resize(own.baseline_count());
  for (size_t i = 0; i < totals.size(); ++i) {
    Total& baseline = own.baselines[i % own.baselines.size()];
    if (own.is_constant) baseline = {};
    baseline += totals[i];
  }
}

// Notes the attribute's form and days, and unless it counts from the event, its baseline.
void Summary::learn(const StockEvents& stock, size_t attribute) {
  const RepeatedAttribute& given = stock.attributes[attribute];
  Attribute& own = attributes_[attribute];
  own.steps = step_bounds(given);
  own.has_span = std::holds_alternative<Span>(given.from) || std::holds_alternative<Span>(given.to);
  own.is_since_event = std::ranges::any_of(
      given.inputs, [](const RowValue& input) { return input.since_event.has_value(); });
  own.is_constant = given.inputs.empty();
  const RowValue* value = own.is_since_event || own.is_constant ? nullptr : &given.inputs.front();
  if (!own.is_since_event) {
    const Total total = own.is_constant ? Total{given.constant, 1}
                                        : total_of(value->series.only_on(stock.allowed).values);
    add_baselines(own, {&total, 1});
  }
  const Days& days = value != nullptr ? value->series.days : stock.anchor;
  if (days.empty()) return;
  own.days = own.days | days;
  own.own_days += days.size();
  own.lives.push_back({days.first(), days.last()});
}

void Summary::count_spans(const Repeat& repeat, std::span<Bucket* const> buckets,
                          size_t attribute) const {
  const auto [least, most] = attributes_[attribute].steps;
  for (size_t event = 0; event < buckets.size(); ++event) {
    const auto [first, last] = repeat.steps_of(event, attribute);
    if (first.value_or(least) > last.value_or(most)) continue;
    std::vector<Cell>& cells = buckets[event]->cells[attribute];
    ++cells[first.value_or(least) - least].beginning;
    if (last) ++cells[*last - least].ending;
  }
}

void Summary::add(const StockEvents& stock) {
  if (stock.attributes.size() != attributes_.size() ||
      (key_ == KeyKind::kSeries && !(stock.events - stock.key.days).empty())) {
    throw Error(sqlstate::kBadArgument, "a stock's events do not fit their summary");
  }
  for (size_t i = 0; i < attributes_.size(); ++i) {
    learn(stock, i);
    keep(stock.events.size() * attributes_[i].step_count());
  }
  // One stock's events may alone be more than memory holds.
  const size_t at_once =
      std::max<size_t>(memory_.bytes / 2 / sizeof(double) / (cell_count() + 1), 1);
  const size_t count = stock.events.size();
  for (size_t first = 0; first == 0 || first < count; first += at_once) {
    add_events(stock, stock.events.slice(first, first + std::min(at_once, count - first)),
               first == 0);
  }
}

void Summary::add_events(const StockEvents& stock, const Days& events, bool is_first) {
  make_room_for(events.size());
  const std::vector<Bucket*> buckets = buckets_of(stock, events);
  Repeat repeat(events, stock.anchor, stock.attributes);
  Indexes places(buckets.size());
  for (size_t event = 0; event < buckets.size(); ++event) {
    places[event] = buckets[event]->events.size();
    buckets[event]->events.push_back(repeat.events()[event]);
  }

  // Growing fourfold leaves fewer fresh pages to copy into, but needs memory to spare.
  const size_t growth = held_bytes_ < memory_.bytes / 4 ? 4 : 2;
  for (size_t event = 0; event < buckets.size(); ++event) {
    if (places[event] + 1 == buckets[event]->events.size()) buckets[event]->make_room(growth);
  }

  for (size_t i = 0; i < attributes_.size(); ++i) {
    Attribute& own = attributes_[i];
    if (own.has_span) count_spans(repeat, buckets, i);
    if (own.is_since_event && is_first) add_baselines(own, repeat.totals_by_step(i, stock.allowed));
  }
  for (RepeatRows rows; repeat.next(rows);) {
    for (size_t i = 0; i < attributes_.size(); ++i) {
      const int least = attributes_[i].steps.first;
      const std::span<const double> values = rows.values[i].span();
      for (size_t row = 0; row < values.size(); ++row) {
        if (!std::isfinite(values[row])) continue;
        const uint32_t event = rows.events[row];
        buckets[event]->cells[i][rows.steps[row] - least].values[places[event]] = values[row];
      }
    }
  }
}

// The horizon in `days`, of which a stock may have only some.
size_t Summary::Attribute::lags() const {
  if (days.empty()) return 0;
  size_t lived = 0;
  for (const DayRange life : lives) {
    lived += days.count_before(life.last + 1) - days.count_before(life.first);
  }
  const double each_own = static_cast<double>(lived) / static_cast<double>(own_days);
  const double each_date = static_cast<double>(days.size()) / (days.last() - days.first() + 1);
  return std::llround(std::max(
      0.0, static_cast<double>(horizon.days) * each_own + horizon.calendar_days * each_date));
}

void Summary::finish(const Key& key, Bucket& bucket, std::span<const Day> events, size_t attribute,
                     size_t lags, const std::function<void(const SummaryRow&)>& visit) const {
  const Attribute& own = attributes_[attribute];
  const Days dates = Days::of(events);
  size_t in_range = own.has_span ? 0 : events.size();
  size_t first_cell = 0;
  for (size_t i = 0; i < attribute; ++i) first_cell += attributes_[i].step_count();
  for (int step = own.steps.first; step <= own.steps.second; ++step) {
    check_interrupt();
    const size_t place = step - own.steps.first;
    Cell done = std::move(bucket.cells[attribute][place]);
    const Statistics statistics =
        describe(take_values(bucket, first_cell + place, std::move(done.values)), events, dates,
                 own.days, lags + (own.is_since_event ? std::abs(step) : 0));
    in_range += done.beginning;
    const size_t dropped = in_range - statistics.count;
    in_range -= done.ending;
    // How many steps a span has shows only in the values.
    if (own.has_span && statistics.count == 0) continue;
    visit({text_of(key), attribute, step, dropped, statistics,
           own.baselines[own.is_since_event ? place : 0].mean()});
  }
  bucket.cells[attribute] = std::vector<Cell>();
}

void Summary::finish(const std::function<void(const SummaryRow&)>& visit) {
  if (key_ == KeyKind::kNone) bucket({});
  for (Attribute& own : attributes_) own.baselines.resize(own.baseline_count());
  std::vector<size_t> lags(attributes_.size());
  std::ranges::transform(attributes_, lags.begin(), &Attribute::lags);
  // The memory is needed for reading back.
  if (tape_.size() != 0) spill();
  for (auto& [key, bucket] : buckets_) {
    const std::vector<Day> events = take_events(bucket);
    for (size_t i = 0; i < attributes_.size(); ++i) finish(key, bucket, events, i, lags[i], visit);
  }
}

void Summary::make_room_for(size_t events) {
  const size_t bytes = events * (sizeof(Day) + cell_count() * sizeof(double));
  if (held_bytes_ != 0 && held_bytes_ + bytes > memory_.bytes) {
    memory_.pass_on ? memory_.pass_on(partial()) : spill();
  }
  held_bytes_ += bytes;
}

void Summary::spill() {
  for (auto& [key, bucket] : buckets_) {
    check_interrupt();
    if (bucket.events.empty()) continue;
    bucket.spilled.push_back({tape_.size(), bucket.events.size()});
    append_to_tape(tape_, std::as_bytes(std::span<const Day>(std::exchange(bucket.events, {}))));
    for (std::vector<Cell>& cells : bucket.cells) {
      for (Cell& cell : cells) {
        append_to_tape(tape_,
                       std::as_bytes(std::span<const double>(std::exchange(cell.values, {}))));
      }
    }
  }
  tape_.flush();
  held_bytes_ = 0;
}

std::vector<Day> Summary::take_events(Bucket& bucket) const {
  if (bucket.spilled.empty()) return std::move(bucket.events);
  size_t count = 0;
  for (const Spilled part : bucket.spilled) count += part.events;
  std::vector<Day> events(count);
  Day* next = events.data();
  for (const Spilled part : bucket.spilled) {
    std::vector<uint64_t> words(words_of_events(part.events));
    tape_.read(part.place, words);
    std::memcpy(next, words.data(), part.events * sizeof(Day));
    next += part.events;
  }
  return events;
}

std::vector<double> Summary::take_values(const Bucket& bucket, size_t cell,
                                         std::vector<double> held) const {
  size_t count = held.size();
  for (const Spilled part : bucket.spilled) count += part.events;
  held.reserve(count);
  for (const Spilled part : bucket.spilled) {
    held.resize(held.size() + part.events);
    auto* words = reinterpret_cast<uint64_t*>(held.data() + held.size() - part.events);
    tape_.read(part.place + words_of_events(part.events) + cell * part.events,
               {words, part.events});
  }
  return held;
}

packing::Bytes Summary::partial() {
  packing::Bytes out;
  out.reserve(std::exchange(held_bytes_, 0) / 8 * 9);
  for (Attribute& own : attributes_) {
    packing::append_number(out, std::array{own.steps.first, own.steps.second});
    for (const bool flag : {own.has_span, own.is_since_event, own.is_constant})
      append_flag(out, flag);
    append_array(out, std::exchange(own.baselines, {}));
    packing::append_days(out, own.days);
    packing::append_number(out, own.own_days);
    append_array(out, std::exchange(own.lives, {}));
    own.own_days = 0;
  }
  for (auto next = buckets_.begin(); next != buckets_.end(); next = buckets_.erase(next)) {
    const auto& [is_missing, number, label] = next->first;
    append_flag(out, is_missing);
    packing::append_number(out, number);
    append_key(out, label);
    append_array(out, next->second.events);
    for (std::vector<Cell>& cells : next->second.cells) {
      for (Cell& cell : cells) {
        check_interrupt();
        append_array(out, std::exchange(cell.values, {}));
        packing::append_number(out, cell.beginning);
        packing::append_number(out, cell.ending);
      }
    }
  }
  return out;
}

void Summary::merge(Attribute& own, packing::ByteReader& in) {
  const auto [least, most] = in.number<std::array<int, 2>>();
  const Form form{{least, most}, read_flag(in), read_flag(in), read_flag(in)};
  require(std::max(std::abs(int64_t{least}), std::abs(int64_t{most})) <= INT_MAX / 2 &&
          (buckets_.empty() || form == own));
  static_cast<Form&>(own) = form;

  const std::vector<Total> baselines = read_array<Total>(in);
  require(baselines.empty() ||
          (own.baseline_count() != 0 && baselines.size() % own.baseline_count() == 0));
  if (!baselines.empty()) add_baselines(own, baselines);
  own.days = own.days | packing::read_days(in);
  own.own_days += in.number<size_t>();
  for (auto left = in.number<uint32_t>(); left != 0; --left) own.lives.push_back(read_range(in));
}

Summary::Key Summary::read_bucket_key(packing::ByteReader& in) const {
  Key key{read_flag(in), in.number<double>(), read_key(in)};
  const double number = std::get<double>(key);
  const int most = key_ == KeyKind::kMonth ? 12 : key_ == KeyKind::kWeekday ? 7 : 0;
  require(most == 0 ? !std::isnan(number) : number >= 1 && number <= most);
  return key;
}

void Summary::merge(packing::ByteView partial) {
  packing::ByteReader in(partial);
  for (Attribute& own : attributes_) merge(own, in);
  while (!in.rest().empty()) {
    const Key key = read_bucket_key(in);
    const std::vector<Day> events = read_array<Day>(in);
    check_days(events);
    make_room_for(events.size());
    Bucket& into = bucket(key);
    into.events.insert(into.events.end(), events.begin(), events.end());
    for (std::vector<Cell>& cells : into.cells) {
      for (Cell& cell : cells) {
        check_interrupt();
        keep(into.events.size() - cell.values.size());
        extend_with_array(cell.values, in);
        require(cell.values.size() == into.events.size());
        cell.beginning += in.number<size_t>();
        cell.ending += in.number<size_t>();
      }
    }
  }
}

}  // namespace mimsy
