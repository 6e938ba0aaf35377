// The events that a summary has under one key, with a number in each of several cells for each.
#pragma once

#include "mimsy/day.h"
#include "mimsy/series/bits.h"
#include "mimsy/sinks/tape.h"

namespace mimsy {

// Some events, laid out as they are on a tape: their days, and then each cell's numbers.
class EventChunk {
 public:
  // The days and the numbers are left uninitialised.
  EventChunk(size_t events, size_t cells)
      : size_(events), cells_(cells), words_(new uint64_t[word_count()]) {
    if (events != 0) words_[words_of_days(events) - 1] = 0;
  }

  static size_t words_of_days(size_t events) { return words_for(8 * sizeof(Day) * events); }
  // With what it takes to keep one.
  static size_t bytes_for(size_t events, size_t cells) {
    return events * (sizeof(Day) + cells * sizeof(double)) + 64;
  }

  size_t size() const { return size_; }
  size_t cells() const { return cells_; }
  std::span<Day> days() const { return {reinterpret_cast<Day*>(words_.get()), size_}; }
  std::span<double> cell(size_t cell) const {
    return {reinterpret_cast<double*>(&words_[words_of_days(size_) + cell * size_]), size_};
  }
  std::span<uint64_t> words() const { return {words_.get(), word_count()}; }

  // Copies `count` events of another chunk, from its event `first` on, to this one's from `place`
  // on.
  void copy(const EventChunk& from, size_t first, size_t count, size_t place);

 private:
  size_t word_count() const { return words_of_days(size_) + cells_ * size_; }

  size_t size_;
  size_t cells_;
  std::unique_ptr<uint64_t[]> words_;
};

// Events stay in the chunks in which they came, so nothing is copied as more come.
class EventValues {
 public:
  size_t size() const { return size_; }
  DayRange range() const { return range_; }

  // The chunk's days must all lie in `range`.
  void add(EventChunk chunk, DayRange range);
  // `later` must not have spilled.
  void add(EventValues later);

  // Gives up the chunks that are in memory, in order, having joined small ones.
  void drain(const std::function<void(const EventChunk&)>& take);
  void spill(Tape& tape);
  // Only size() and range() may be used after this.
  void free_values() { chunks_.clear(); }

  // Gives one cell's numbers in order, some at a time, with the days of their events.
  using VisitCell = std::function<void(std::span<const Day>, std::span<const double>)>;
  void visit(size_t cell, const Tape& tape, const VisitCell& visit) const;

 private:
  struct Spilled {
    size_t place;
    size_t events;
  };

  std::vector<Spilled> spilled_;
  std::vector<EventChunk> chunks_;
  size_t size_ = 0;
  DayRange range_ = kNoDays;
};

}  // namespace mimsy
