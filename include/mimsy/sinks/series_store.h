// Many series, in bounded memory and a temporary file, to be read by stock or by date.
#pragma once

#include <functional>
#include <span>

#include "mimsy/day.h"
#include "mimsy/jobs.h"
#include "mimsy/series/series.h"
#include "mimsy/sinks/tape.h"

namespace mimsy {

// Part of a series: whole words of its days, as in Days, and the values on them.
struct Strip {
  size_t first_word;
  std::span<const uint64_t> words;
  double* values;
};

struct DateVisitor {
  // Gets each date, with the values on it in no particular order. It is part of a job.
  std::function<void(Day, std::span<double>)> visit;
  // Whether what it leaves in their places replaces them.
  bool replaces;
  // For the dates that are gathered at once. There is always room for one.
  size_t most_bytes;
  const RunJobs& run_jobs;
};

void visit_dates(std::span<const Strip> strips, const DateVisitor& visitor);

// Beyond `most_bytes` it needs a few words for each series. The bound gives way to a single series,
// and to a single word of days of all those that are visited together.
class SeriesStore {
 public:
  SeriesStore(size_t most_bytes, MakeSpill make_spill) : tape_(most_bytes, std::move(make_spill)) {}

  size_t size() const { return entries_.size(); }
  // Returns its number. They count from 0.
  size_t add(const Series& series);
  Series get(size_t number) const;

  // For a store that is complete. It keeps only the memory that it fills, and none if that is
  // short.
  void settle() {
    tape_.trim();
    if (memory_account.is_half_used()) tape_.release();
  }

  // A series may be visited once.
  void visit_dates(std::span<const size_t> numbers, const DateVisitor& visitor);

 private:
  // Values on the tape, which follow the Piece that tells of the values before them.
  struct Piece {
    size_t place = 0;
    size_t size = 0;
  };
  static constexpr size_t kPieceWords = sizeof(Piece) / sizeof(uint64_t);

  // A series starts as the words of its days, and then one piece.
  struct Entry {
    size_t end_word() const { return first_word + words; }
    size_t first_piece() const { return place + words; }

    size_t place;
    size_t first_word;
    size_t words;
    size_t visited;  // values
    Piece last;
  };

  double* add_piece(Piece& last, size_t size);
  void visit_blocks(std::span<const size_t> numbers, const DateVisitor& visitor);
  Strip load(Entry& entry, size_t first_word, size_t end_word, bool replace);

  Tape tape_;
  std::vector<Entry> entries_;
};

}  // namespace mimsy
