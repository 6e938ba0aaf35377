// The summary of an event study: statistics for each key, attribute and step.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include "mimsy/jobs.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/days.h"
#include "mimsy/sinks/event_values.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy {

// The figures that describe the values of many events. NaN for none.
struct Statistics {
  size_t count = 0;
  double mean = NAN;
  double median = NAN;
  double deviation = NAN;
  double least = NAN;
  double most = NAN;
  double percent_positive = NAN;
  double t = NAN;
};

// Describes one cell's numbers, in which NaN is no value. Stocks move together, so t is that of the
// mean on each date. Nearby events overlap, so its error is Newey and West's, in which two dates
// that are d of `calendar`'s days apart have the weight 1 - d / (lags + 1).
Statistics describe(const EventValues& events, size_t cell, const Tape& tape, const Days& calendar,
                    size_t lags);

inline constexpr size_t kMostKeys = 250'000;

enum class KeyKind { kNone, kYear, kQuarter, kMonth, kWeekday, kLabel, kSeries };

// How far past its own day a value looks.
struct Horizon {
  int64_t days = 0;  // of its series
  double calendar_days = 0;

  // Roughly, in calendar days.
  double length() const { return static_cast<double>(days) * 7 / 5 + calendar_days; }
  bool any() const { return length() > 0; }
};

// What one stock adds.
struct StockEvents {
  Days events;
  Days allowed;  // the days that the baseline covers
  Days anchor;
  std::vector<RepeatedAttribute> attributes;
  std::optional<std::string> label;
  Series key;  // has a value at every event
};

struct SummaryRow {
  std::optional<std::string> key;
  size_t attribute;
  int step;
  size_t dropped;
  Statistics statistics;
  double baseline;  // NaN for none
};

// What a summary does with its values once it holds `bytes` of them. One that is only a part of
// another gives them to `pass_on`, as a partial(). Otherwise they go to a temporary file.
struct SummaryMemory {
  static SummaryMemory spilling(MakeSpill make_spill) {
    return {memory_account.left() / 2, std::move(make_spill), nullptr};
  }
  // Several of these parts may be on their way to one process at once.
  static SummaryMemory passing_on(packing::TakeBytes pass_on) {
    return {memory_account.left() / 32, nullptr, std::move(pass_on)};
  }

  size_t bytes = SIZE_MAX;
  MakeSpill make_spill = nullptr;
  packing::TakeBytes pass_on = nullptr;
};

// Keeps a number for each event, attribute and step.
class Summary {
 public:
  // There is a horizon for each attribute.
  Summary(KeyKind key, std::vector<Horizon> horizons, SummaryMemory memory = {});

  void add(const StockEvents& stock);

  // A part gives up what it has been given so far, which must be at least one stock. Merging the
  // parts in order gives the same bits as adding all their stocks to one summary.
  packing::Bytes partial();
  void merge(packing::ByteView partial);
  void merge(Summary& part);

  // In order of key, attribute and step.
  void finish(const std::function<void(const SummaryRow&)>& visit,
              const RunJobs& run_jobs = run_in_turn);

 private:
  // How many events have a span that begins, and ends, at one step.
  struct SpanEnds {
    size_t beginning = 0;
    size_t ending = 0;
  };
  // The events that have one key. It has a *cell* for each step of each attribute.
  struct Bucket {
    EventValues events;
    std::vector<SpanEnds> spans;  // by cell
    size_t place = 0;             // among the buckets of the latest stock
  };
  // Consecutive events of one stock, from this one on, that have the same key.
  struct KeyRun {
    uint32_t first;
    Bucket* bucket;
  };
  // What an attribute's formula tells, which is the same for every stock.
  struct Form {
    std::pair<int, int> steps{};
    bool has_span = false;
    bool is_since_event = false;
    bool is_constant = false;

    bool operator==(const Form&) const = default;
  };
  struct Attribute : Form {
    Horizon horizon;
    // There is one for each step if it counts from the event, and otherwise one for all. A part
    // lists each stock's apart, so that the whole adds them up in one order.
    std::vector<Total> baselines;
    Days days;
    size_t own_days = 0;
    std::vector<DayRange> lives;  // of each stock

    size_t step_count() const { return std::max(steps.second - steps.first + 1, 0); }
    size_t baseline_count() const { return is_since_event ? step_count() : 1; }
    size_t lags() const;
  };
  // A stock with no label comes last.
  using Key = std::tuple<bool, double, std::string>;

  void add_events(const StockEvents& stock, const Days& events, bool is_first);
  std::vector<KeyRun> runs_of(const StockEvents& stock, const Days& events);
  void fill_repeated(const StockEvents& stock, const Days& events, std::span<const KeyRun> runs,
                     bool is_first, EventChunk& chunk);
  void distribute(EventChunk chunk, std::span<const KeyRun> runs);
  Bucket& bucket(const Key& key);
  std::optional<std::string> text_of(const Key& key) const;
  void add_baselines(Attribute& own, std::span<const Total> totals);
  void learn(const StockEvents& stock, size_t attribute);
  void merge(Attribute& own, const Attribute& more);
  void merge(const Key& key, Bucket more);
  Key read_bucket_key(packing::ByteReader& in) const;
  void count_spans(const Repeat& repeat, std::span<const KeyRun> runs, size_t attribute) const;
  size_t first_cell_of(size_t attribute) const;
  size_t cell_count() const { return first_cell_of(attributes_.size()); }
  void keep(size_t count);
  void make_room_for(size_t bytes);
  void spill();
  void give_rows(const Key& key, const Bucket& bucket, std::span<const Statistics> cells,
                 const std::function<void(const SummaryRow&)>& visit) const;

  KeyKind key_;
  std::vector<Attribute> attributes_;
  std::map<Key, Bucket> buckets_;
  // By a hash of the number, since most events have one of a few.
  std::array<std::pair<double, Bucket*>, 256> recent_keys_{};
  size_t kept_ = 0;  // values, wherever they are
  SummaryMemory memory_;
  size_t held_bytes_ = 0;
  Tape tape_;
};

// Of the mean of some dates' values, with Newey and West's error for those up to `lags` days of the
// calendar apart. NaN if they all tie.
double t_statistic(const Series& means, const Days& calendar, size_t lags);

}  // namespace mimsy
