// Once any series has spilled, dates are visited in blocks. Each series' part of a block is copied
// to the end of the tape, where, if it is changed, it stays as a new piece.
#include "mimsy/series/series_store.h"

#include <algorithm>
#include <map>

#include "mimsy/interrupt.h"

namespace mimsy {
namespace {

double* as_values(uint64_t* words) { return reinterpret_cast<double*>(words); }

}  // namespace

size_t SeriesStore::add(const Series& series) {
  const std::span<const uint64_t> words = series.days.words();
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
  Days days(entry.first_word, std::move(words));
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
