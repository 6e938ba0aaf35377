// The summary of an event study.
#include "mimsy/sinks/summary.h"

#include <fmt/format.h>
#include <algorithm>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/series/calendar.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

constexpr size_t kMostKeptValues = 250'000'000;
constexpr size_t kTapeBytes = size_t{1} << 20;

// Keys that tie are one key.
double rounded(double key) {
  return key == std::floor(key) ? key + 0 : *parse_double(fmt::format("{:.12g}", key));
}

// Whether the attribute is just a series on the day of the event.
bool is_plain(const RepeatedAttribute& attribute) {
  return attribute.from == Period(0) && attribute.to == Period(0) && !attribute.combine &&
         attribute.inputs.size() == 1 && !attribute.inputs.front().since_event;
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
  if (bucket.spans.empty()) {
    keep(cell_count() * sizeof(Statistics) / sizeof(double));
    bucket.spans.resize(cell_count());
  }
  return bucket;
}

// The last run is empty, and marks the end of the one before it.
std::vector<Summary::KeyRun> Summary::runs_of(const StockEvents& stock, const Days& events) {
  std::vector<KeyRun> runs;
  const auto add = [&](size_t event, double key) {
    auto& [known, found] = recent_keys_[std::bit_cast<uint64_t>(key) * 0x9e3779b97f4a7c15 >> 56];
    if (std::exchange(known, key) != key || found == nullptr)
      found = &bucket({false, rounded(key), ""});
    if (runs.empty() || runs.back().bucket != found)
      runs.push_back({static_cast<uint32_t>(event), found});
  };
  size_t next = 0;
  if (key_ == KeyKind::kSeries) {
    const Values keys = stock.key.on(events);
    for (const double key : keys.span()) add(next++, key);
  } else if (key_ == KeyKind::kWeekday) {
    events.for_each([&](Day day) { add(next++, weekday_of(day)); });
  } else if (key_ >= KeyKind::kYear && key_ <= KeyKind::kMonth) {
    const int months = key_ == KeyKind::kYear ? 12 : key_ == KeyKind::kQuarter ? 3 : 1;
    const Days starts = first_days(events, {months, 0});
    const Indexes places = events.indexes_of(starts);
    starts.for_each([&](Day day) {
      add(places[next++], months == 12 ? year_of(day) : (month_of(day) + months - 1) / months);
    });
  } else if (!events.empty()) {
    runs.push_back(
        {0, &bucket({key_ == KeyKind::kLabel && !stock.label, 0, stock.label.value_or("")})});
  }
  runs.push_back({static_cast<uint32_t>(events.size()), nullptr});
  return runs;
}

std::optional<std::string> Summary::text_of(const Key& key) const {
  const auto& [is_missing, number, label] = key;
  if (key_ == KeyKind::kNone || is_missing) return {};
  if (key_ == KeyKind::kLabel) return label;
  if (key_ == KeyKind::kQuarter) return fmt::format("Q{}", number);
  if (key_ == KeyKind::kMonth) return std::string(month_name(static_cast<int>(number)));
  if (key_ == KeyKind::kWeekday) return std::string(weekday_name(static_cast<int>(number)));
  return fmt::format("{}", number);
}

size_t Summary::first_cell_of(size_t attribute) const {
  size_t count = 0;
  for (size_t i = 0; i < attribute; ++i) count += attributes_[i].step_count();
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
  own.lives.push_back(days.range());
}

void Summary::count_spans(const Repeat& repeat, std::span<const KeyRun> runs,
                          size_t attribute) const {
  const auto [least, most] = attributes_[attribute].steps;
  const size_t first_cell = first_cell_of(attribute);
  for (size_t event = 0, run = 0; event < runs.back().first; ++event) {
    if (event == runs[run + 1].first) ++run;
    const auto [first, last] = repeat.steps_of(event, attribute);
    if (first.value_or(least) > last.value_or(most)) continue;
    const std::span spans = std::span(runs[run].bucket->spans).subspan(first_cell);
    ++spans[first.value_or(least) - least].beginning;
    if (last) ++spans[*last - least].ending;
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
      std::max<size_t>(memory_.bytes / 8 / sizeof(double) / (cell_count() + 1), 1);
  const size_t count = stock.events.size();
  for (size_t first = 0; first == 0 || first < count; first += at_once) {
    add_events(stock, stock.events.slice(first, first + std::min(at_once, count - first)),
               first == 0);
  }
}

void Summary::add_events(const StockEvents& stock, const Days& events, bool is_first) {
  make_room_for(EventChunk::bytes_for(events.size(), cell_count()));
  const std::vector<KeyRun> runs = runs_of(stock, events);
  EventChunk chunk(events.size(), cell_count());
  Day* day = chunk.days().data();
  events.for_each([&](Day each) { *day++ = each; });
  if (std::ranges::all_of(stock.attributes, is_plain)) {
    for (size_t i = 0; i < attributes_.size(); ++i) {
      const Values values =
          stock.attributes[i].inputs.front().series.only_on(stock.anchor).spread_over(events);
      std::ranges::copy(values.span(), chunk.cell(i).data());
    }
  } else {
    fill_repeated(stock, events, runs, is_first, chunk);
  }
  distribute(std::move(chunk), runs);
}

void Summary::fill_repeated(const StockEvents& stock, const Days& events,
                            std::span<const KeyRun> runs, bool is_first, EventChunk& chunk) {
  Repeat repeat(events, stock.anchor, stock.attributes);
  for (size_t i = 0; i < attributes_.size(); ++i) {
    Attribute& own = attributes_[i];
    if (own.has_span) count_spans(repeat, runs, i);
    if (own.is_since_event && is_first) add_baselines(own, repeat.totals_by_step(i, stock.allowed));
  }
  for (size_t cell = 0; cell < chunk.cells(); ++cell) std::ranges::fill(chunk.cell(cell), NAN);
  for (RepeatRows rows; repeat.next(rows);) {
    for (size_t i = 0, first_cell = 0; i < attributes_.size();
         first_cell += attributes_[i++].step_count()) {
      const int least = attributes_[i].steps.first;
      const std::span<const double> values = rows.values[i].span();
      for (size_t row = 0; row < values.size(); ++row) {
        if (std::isfinite(values[row]))
          chunk.cell(first_cell + (rows.steps[row] - least))[rows.events[row]] = values[row];
      }
    }
  }
}

// Gives each bucket one chunk, with the events of all its runs.
void Summary::distribute(EventChunk chunk, std::span<const KeyRun> runs) {
  const auto add = [](Bucket& bucket, EventChunk own) {
    const DayRange range{own.days().front(), own.days().back()};
    bucket.events.add(std::move(own), range);
  };
  if (runs.size() == 2) return add(*runs.front().bucket, std::move(chunk));
  std::vector<Bucket*> buckets;
  std::vector<size_t> counts;
  for (size_t i = 0; i + 1 < runs.size(); ++i) {
    Bucket& bucket = *runs[i].bucket;
    if (bucket.place >= buckets.size() || buckets[bucket.place] != &bucket) {
      bucket.place = buckets.size();
      buckets.push_back(&bucket);
      counts.push_back(0);
    }
    counts[bucket.place] += runs[i + 1].first - runs[i].first;
  }
  held_bytes_ += buckets.size() * EventChunk::bytes_for(0, 0);
  std::vector<EventChunk> chunks;
  chunks.reserve(buckets.size());
  for (size_t& count : counts) chunks.emplace_back(std::exchange(count, 0), chunk.cells());
  for (size_t i = 0; i + 1 < runs.size(); ++i) {
    const size_t place = runs[i].bucket->place;
    const size_t count = runs[i + 1].first - runs[i].first;
    chunks[place].copy(chunk, runs[i].first, count,
                       std::exchange(counts[place], counts[place] + count));
  }
  for (size_t i = 0; i < buckets.size(); ++i) add(*buckets[i], std::move(chunks[i]));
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

void Summary::give_rows(const Key& key, const Bucket& bucket, std::span<const Statistics> cells,
                        const std::function<void(const SummaryRow&)>& visit) const {
  for (size_t attribute = 0, cell = 0; attribute < attributes_.size(); ++attribute) {
    const Attribute& own = attributes_[attribute];
    size_t in_range = own.has_span ? 0 : bucket.events.size();
    for (int step = own.steps.first; step <= own.steps.second; ++step, ++cell) {
      check_interrupt();
      in_range += bucket.spans[cell].beginning;
      const size_t dropped = in_range - cells[cell].count;
      in_range -= bucket.spans[cell].ending;
      // How many steps a span has shows only in the values.
      if (own.has_span && cells[cell].count == 0) continue;
      visit({text_of(key), attribute, step, dropped, cells[cell],
             own.baselines[own.is_since_event ? step - own.steps.first : 0].mean()});
    }
  }
}

void Summary::finish(const std::function<void(const SummaryRow&)>& visit, const RunJobs& run_jobs) {
  if (key_ == KeyKind::kNone) bucket({});
  std::vector<std::pair<const Days*, size_t>> calendars;  // by cell, with its lags
  for (Attribute& own : attributes_) {
    own.baselines.resize(own.baseline_count());
    const size_t lags = own.lags();
    for (int step = own.steps.first; step <= own.steps.second; ++step)
      calendars.emplace_back(&own.days, lags + (own.is_since_event ? std::abs(step) : 0));
  }
  // Describing a cell takes a copy of its values, and only the main thread can read the tape.
  size_t largest = 0;
  for (const auto& [key, bucket] : buckets_)
    largest = std::max(largest, bucket.events.size() * sizeof(double));
  if (tape_.size() != 0 || (memory_.make_spill && largest > memory_account.left() / 4 * 3)) spill();
  const bool has_room = tape_.size() == 0 && largest < memory_account.left() / 8;

  constexpr size_t kCellsAtOnce = 4096;
  const size_t cells = calendars.size();
  for (auto next = buckets_.begin(); next != buckets_.end();) {
    std::vector<std::pair<const Key, Bucket>*> some;
    while (next != buckets_.end() && some.size() * cells < kCellsAtOnce) some.push_back(&*next++);
    std::vector<Statistics> described(some.size() * cells);
    std::vector<std::atomic<size_t>> cells_done(some.size());
    (has_room ? run_jobs : run_in_turn)(described.size(), [&](size_t job) {
      const auto [calendar, lags] = calendars[job % cells];
      EventValues& events = some[job / cells]->second.events;
      described[job] = describe(events, job % cells, tape_, *calendar, lags);
      if (++cells_done[job / cells] == cells) events.free_values();
    });
    for (size_t i = 0; i < some.size(); ++i) {
      give_rows(some[i]->first, some[i]->second, std::span(described).subspan(i * cells, cells),
                visit);
    }
  }
  // A few live blocks would keep the heap at the size that so many chunks gave it.
  if (tape_.size() != 0) malloc_trim(0);
}

void Summary::make_room_for(size_t bytes) {
  if (held_bytes_ != 0 && held_bytes_ + bytes > memory_.bytes) {
    memory_.pass_on ? memory_.pass_on(partial()) : spill();
  }
  held_bytes_ += bytes;
}

void Summary::spill() {
  for (auto& [key, bucket] : buckets_) bucket.events.spill(tape_);
  tape_.flush();
  held_bytes_ = 0;
}

}  // namespace mimsy
