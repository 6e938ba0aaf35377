// A summary whose values do not fit in memory.
#include <cstring>

#include "mimsy/interrupt.h"
#include "mimsy/series/summary.h"

namespace mimsy {
namespace {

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

}  // namespace

void Summary::make_room_for(size_t events) {
  const size_t bytes = events * (sizeof(Day) + cell_count() * sizeof(double));
  if (held_bytes_ != 0 && held_bytes_ + bytes > memory_.bytes) {
    memory_.pass_on ? memory_.pass_on(partial()) : spill();
  }
  held_bytes_ += bytes;
}

void Summary::spill() {
  for (auto& [key, group] : groups_) {
    check_interrupt();
    if (group.events.empty()) continue;
    group.spilled.push_back({tape_.size(), group.events.size()});
    append_to_tape(tape_, std::as_bytes(std::span<const Day>(std::exchange(group.events, {}))));
    for (std::vector<Cell>& cells : group.cells) {
      for (Cell& cell : cells) {
        append_to_tape(tape_,
                       std::as_bytes(std::span<const double>(std::exchange(cell.values, {}))));
      }
    }
  }
  tape_.flush();
  held_bytes_ = 0;
}

std::vector<Day> Summary::take_events(Group& group) const {
  if (group.spilled.empty()) return std::move(group.events);
  size_t count = 0;
  for (const Spilled part : group.spilled) count += part.events;
  std::vector<Day> events(count);
  Day* next = events.data();
  for (const Spilled part : group.spilled) {
    std::vector<uint64_t> words(words_of_events(part.events));
    tape_.read(part.place, words);
    std::memcpy(next, words.data(), part.events * sizeof(Day));
    next += part.events;
  }
  return events;
}

std::vector<double> Summary::take_values(const Group& group, size_t cell,
                                         std::vector<double> held) const {
  size_t count = held.size();
  for (const Spilled part : group.spilled) count += part.events;
  held.reserve(count);
  for (const Spilled part : group.spilled) {
    held.resize(held.size() + part.events);
    auto* words = reinterpret_cast<uint64_t*>(held.data() + held.size() - part.events);
    tape_.read(part.place + words_of_events(part.events) + cell * part.events,
               {words, part.events});
  }
  return held;
}

}  // namespace mimsy
