// The summary of an event study: statistics for each key, attribute and step.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include "mimsy/packing/messages.h"
#include "mimsy/series/days.h"
#include "mimsy/sinks/repeat.h"
#include "mimsy/sinks/tape.h"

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

// Each value, or NaN for none, has its event's date in `events`, and all those are in `dates`.
// Stocks move together, so t is that of the mean on each date. Nearby events overlap, so its error
// is Newey and West's, in which two dates that are d of `calendar`'s days apart have the weight 1 -
// d / (lags + 1).
Statistics describe(std::vector<double> values, std::span<const Day> events, const Days& dates,
                    const Days& calendar, size_t lags);

inline constexpr size_t kMostKeys = 250'000;

enum class KeyKind { kNone, kYear, kMonth, kWeekday, kLabel, kSeries };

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
    return {memory_account.left() / 4, std::move(make_spill), nullptr};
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

  // In order of key, attribute and step.
  void finish(const std::function<void(const SummaryRow&)>& visit);

 private:
  struct Cell {
    std::vector<double> values;  // for each of the bucket's events, with NaN for none
    // The events whose spans begin, and end, at this step.
    size_t beginning = 0;
    size_t ending = 0;
  };
  // On the tape: the days of some events, and then each cell's values for them.
  struct Spilled {
    size_t place;
    size_t events;
  };

  // The events that have one key.
  struct Bucket {
    std::vector<Spilled> spilled;
    std::vector<Day> events;
    std::vector<std::vector<Cell>> cells;  // for each attribute, from its least step

    void make_room(size_t growth);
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
  std::vector<Bucket*> buckets_of(const StockEvents& stock, const Days& events);
  Bucket& bucket(const Key& key);
  std::optional<std::string> text_of(const Key& key) const;
  void add_baselines(Attribute& own, std::span<const Total> totals);
  void learn(const StockEvents& stock, size_t attribute);
  void merge(Attribute& own, packing::ByteReader& in);
  Key read_bucket_key(packing::ByteReader& in) const;
  void count_spans(const Repeat& repeat, std::span<Bucket* const> buckets, size_t attribute) const;
  size_t cell_count() const;
  void keep(size_t count);
  void make_room_for(size_t events);
  void spill();
  // The bucket's events, or its values in one cell, with those that were spilled.
  std::vector<Day> take_events(Bucket& bucket) const;
  std::vector<double> take_values(const Bucket& bucket, size_t cell,
                                  std::vector<double> held) const;
  void finish(const Key& key, Bucket& bucket, std::span<const Day> events, size_t attribute,
              size_t lags, const std::function<void(const SummaryRow&)>& visit) const;

  KeyKind key_;
  std::vector<Attribute> attributes_;
  std::map<Key, Bucket> buckets_;
  size_t kept_ = 0;  // values, wherever they are
  SummaryMemory memory_;
  size_t held_bytes_ = 0;
  Tape tape_;
};

}  // namespace mimsy
