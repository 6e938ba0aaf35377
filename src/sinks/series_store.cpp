// Many series, in bounded memory and a temporary file, to be read by stock or by date.
#include "mimsy/sinks/series_store.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include "mimsy/interrupt.h"

namespace mimsy {
namespace {

constexpr size_t kLine = 8;  // values in a line of the cache

// A row for each of some days within one word.
class DateTable {
 public:
  // An odd number of lines keeps the rows from competing for places in the cache.
  DateTable(size_t stocks, size_t most_bytes)
      : stride_(((stocks + kLine - 1) / kLine | 1) * kLine),
        rows_(std::clamp<size_t>(most_bytes / sizeof(double) / stride_, 1, 64)),
        cells_(rows_ * stride_) {}

  void visit_word(std::span<Strip> strips, size_t word, const DateVisitor& visitor) {
    uint64_t rest = 0;
    for (const Strip& strip : strips) rest |= days_of(strip, word);
    while (rest != 0) {
      days_.clear();
      const uint64_t before = rest;
      for (; rest != 0 && days_.size() < rows_; rest &= rest - 1) {
        days_.push_back(std::countr_zero(rest));
      }
      divide(strips, word, before & ~rest);
      move<false>();
      for (size_t i = 0; i < days_.size(); ++i) {
        check_interrupt();
        visitor.visit(static_cast<Day>(word * 64 + days_[i]), {row(i), ends_[days_[i]]});
      }
      if (visitor.replaces) move<true>();
    }
  }

 private:
  struct Gapped {
    double* values;
    uint64_t days;
  };

  static uint64_t days_of(const Strip& strip, size_t word) {
    return word - strip.first_word < strip.words.size() ? strip.words[word - strip.first_word] : 0;
  }

  double* row(size_t i) { return &cells_[i * stride_]; }

  // Takes the values on `wanted` from the front of each strip.
  void divide(std::span<Strip> strips, size_t word, uint64_t wanted) {
    whole_.clear();
    gapped_.clear();
    for (Strip& strip : strips) {
      const uint64_t days = days_of(strip, word) & wanted;
      if (days == wanted) {
        whole_.push_back(strip.values);
        strip.values += days_.size();
      } else if (days != 0) {
        gapped_.push_back({strip.values, days});
        strip.values += std::popcount(days);
      }
    }
    for (; whole_.size() % kLine != 0; whole_.pop_back())
      gapped_.push_back({whole_.back(), wanted});
  }

  void prefetch(const double* values) const {
    for (size_t i = 0; i < days_.size() + kLine; i += kLine) __builtin_prefetch(values + i);
  }

  // Into the table, or back. Stocks that have every day go a line of them at a time.
  template <bool back>
  void move() {
    const auto copy = [](double& value, double& cell) {
      (back ? value : cell) = back ? cell : value;
    };
    for (size_t first = 0; first < whole_.size(); first += kLine) {
      for (size_t i = first + kLine; i < std::min(first + 2 * kLine, whole_.size()); ++i) {
        prefetch(whole_[i]);
      }
      std::array<double*, kLine> stocks{};
      std::copy_n(&whole_[first], kLine, stocks.begin());
      double* cells = row(0) + first;
      for (size_t day = 0, days = days_.size(), stride = stride_; day < days; ++day) {
#pragma GCC unroll 8
        for (size_t i = 0; i < kLine; ++i) copy(stocks[i][day], cells[day * stride + i]);
      }
    }
    for (size_t i = 0; i < days_.size(); ++i) ends_[days_[i]] = row(i) + whole_.size();
    for (size_t i = 0; i < gapped_.size(); ++i) {
      if (i + 2 < gapped_.size()) prefetch(gapped_[i + 2].values);
      for (auto [value, days] = gapped_[i]; days != 0; days &= days - 1) {
        copy(*value++, *ends_[std::countr_zero(days)]++);
      }
    }
  }

  size_t stride_;
  size_t rows_;
  Values cells_;
  std::vector<int> days_;           // each row's, within the word
  std::array<double*, 64> ends_{};  // of each day's row
  std::vector<double*> whole_;
  std::vector<Gapped> gapped_;
};

double* as_values(uint64_t* words) { return reinterpret_cast<double*>(words); }

}  // namespace

void visit_dates(std::span<const Strip> strips, const DateVisitor& visitor) {
  size_t first = SIZE_MAX;
  size_t end = 0;
  for (const Strip& strip : strips) {
    first = std::min(first, strip.first_word);
    end = std::max(end, strip.first_word + strip.words.size());
  }
  if (first >= end) return;
  // Each job takes some words, and has a table of its own.
  constexpr size_t kMostJobs = 32;
  constexpr size_t kUsualThreads = 4;
  const size_t words = (end - first + kMostJobs - 1) / kMostJobs;
  visitor.run_jobs((end - first + words - 1) / words, [&](size_t job) {
    const size_t from = first + job * words;
    const size_t to = std::min(from + words, end);
    std::vector<Strip> own;
    for (const Strip& strip : strips) {
      if (strip.first_word >= to || strip.first_word + strip.words.size() <= from) continue;
      own.emplace_back(strip).values +=
          count_bits(strip.words.first(from - std::min(from, strip.first_word)));
    }
    DateTable table(own.size(), visitor.most_bytes / kUsualThreads);
    for (size_t word = from; word < to; ++word) {
      check_interrupt();
      table.visit_word(own, word, visitor);
    }
  });
}

size_t SeriesStore::add(const Series& series) {
  const Words words = series.days.words();
  tape_.reserve(words.size() + kPieceWords + series.size());
  Entry entry{tape_.size(), series.days.first_word(), words.size(), 0, {}};
  std::ranges::copy(words, tape_.extend(words.size()).data());
  std::copy_n(series.values.data(), series.size(), add_piece(entry.last, series.size()));
  entries_.push_back(entry);
  return entries_.size() - 1;
}

double* SeriesStore::add_piece(Piece& last, size_t size) {
  const Piece piece{tape_.size(), size};
  uint64_t* words = tape_.extend(kPieceWords + size).data();
  words[0] = last.place;
  words[1] = last.size;
  last = piece;
  return as_values(words + kPieceWords);
}

Series SeriesStore::get(size_t number) const {
  const Entry& entry = entries_[number];
  Bits words(entry.words);
  tape_.read(entry.place, words);
  Days days(entry.first_word, words);
  // From the last piece back, so that each one's heading is overwritten by the values before it.
  Values values(kPieceWords + days.size());
  Piece piece = entry.last;
  for (size_t left = days.size(); left != 0;) {
    left -= piece.size;
    auto* to = reinterpret_cast<uint64_t*>(values.data() + left);
    tape_.read(piece.place, {to, kPieceWords + piece.size});
    piece = {to[0], to[1]};
  }
  return {std::move(days), values.slice(kPieceWords, values.size())};
}

void SeriesStore::visit_dates(std::span<const size_t> numbers, const DateVisitor& visitor) {
  if (tape_.spilled()) return visit_blocks(numbers, visitor);
  std::vector<Strip> strips;
  for (const size_t number : numbers) {
    const Entry& entry = entries_[number];
    if (entry.words == 0) continue;
    strips.push_back({entry.first_word,
                      {tape_.at(entry.place), entry.words},
                      as_values(tape_.at(entry.first_piece() + kPieceWords))});
  }
  mimsy::visit_dates(strips, visitor);
}

void SeriesStore::visit_blocks(std::span<const size_t> numbers, const DateVisitor& visitor) {
  constexpr size_t kMostForWord = 1 + kPieceWords + 64;
  // At each word, the change in how many series reach over it.
  std::map<size_t, ptrdiff_t> changes;
  for (const size_t number : numbers) {
    const Entry& entry = entries_[number];
    if (entry.words == 0) continue;
    ++changes[entry.first_word];
    --changes[entry.end_word()];
  }
  tape_.flush();
  std::vector<Strip> strips;
  auto change = changes.begin();
  for (size_t end = 0, reaching = 0; change != changes.end();) {
    if (reaching == 0) end = change->first;
    const size_t first = end;
    size_t room = 0;
    for (; change != changes.end(); ++end) {
      if (change->first == end) reaching += change++->second;
      if (room != 0 && room + reaching * kMostForWord > tape_.most()) break;
      room += reaching * kMostForWord;
    }
    tape_.reserve(room);
    strips.clear();
    for (const size_t number : numbers) {
      check_interrupt();
      Entry& entry = entries_[number];
      const size_t from = std::max(first, entry.first_word);
      const size_t to = std::min(end, entry.end_word());
      if (from < to) strips.push_back(load(entry, from, to, visitor.replaces));
    }
    mimsy::visit_dates(strips, visitor);
    visitor.replaces ? tape_.flush() : tape_.discard();
  }
  if (visitor.replaces) tape_.release();
}

Strip SeriesStore::load(Entry& entry, size_t first_word, size_t end_word, bool replace) {
  const std::span<uint64_t> words = tape_.extend(end_word - first_word);
  tape_.read(entry.place + (first_word - entry.first_word), words);
  const size_t size = count_bits(words);
  Piece last = entry.last;
  double* values = add_piece(last, size);
  if (replace) entry.last = last;
  tape_.read(entry.first_piece() + kPieceWords + entry.visited,
             {reinterpret_cast<uint64_t*>(values), size});
  entry.visited += size;
  return {first_word, words, values};
}

}  // namespace mimsy
