// The events that a summary has under one key.
#include "mimsy/sinks/event_values.h"

#include "mimsy/interrupt.h"
#include "mimsy/prefetch.h"

namespace mimsy {

void EventChunk::copy(const EventChunk& from, size_t first, size_t count, size_t place) {
  std::copy_n(&from.days()[first], count, &days()[place]);
  for (size_t i = 0; i < cells_; ++i) std::copy_n(&from.cell(i)[first], count, &cell(i)[place]);
}

void EventValues::add(EventChunk chunk, DayRange range) {
  size_ += chunk.size();
  range_ = hull(range_, range);
  chunks_.push_back(std::move(chunk));
}

void EventValues::add(EventValues later) {
  for (EventChunk& chunk : later.chunks_) add(std::move(chunk), later.range_);
}

void EventValues::drain(const std::function<void(const EventChunk&)>& take) {
  constexpr size_t kJoinedWords = size_t{1} << 17;
  std::vector<EventChunk> chunks = std::exchange(chunks_, {});
  for (size_t first = 0, end = 0; first < chunks.size(); first = end) {
    check_interrupt();
    size_t events = 0;
    for (size_t words = 0;
         end < chunks.size() && (words += chunks[end].words().size()) <= kJoinedWords;)
      events += chunks[end++].size();
    if (end == first) {
      take(EventChunk(std::move(chunks[end++])));
      continue;
    }
    EventChunk joined(events, chunks[first].cells());
    for (size_t i = first, place = 0; i < end; ++i) {
      const EventChunk part = std::move(chunks[i]);
      joined.copy(part, 0, part.size(), std::exchange(place, place + part.size()));
    }
    take(joined);
  }
}

void EventValues::spill(Tape& tape) {
  drain([&](const EventChunk& chunk) {
    spilled_.push_back({tape.size(), chunk.size()});
    // In small steps, so that the tape's own buffer stays small.
    for (std::span left = chunk.words(); !left.empty();) {
      const size_t count = std::min(left.size(), tape.most());
      std::copy_n(left.data(), count, tape.extend(count).data());
      left = left.subspan(count);
    }
  });
}

void EventValues::visit(size_t cell, const Tape& tape, const VisitCell& visit) const {
  for (const auto [place, events] : spilled_) {
    check_interrupt();
    const EventChunk read(events, 1);
    const size_t day_words = EventChunk::words_of_days(events);
    tape.read(place, read.words().first(day_words));
    tape.read(place + day_words + cell * events, read.words().subspan(day_words));
    visit(read.days(), read.cell(0));
  }
  for (const EventChunk& chunk : chunks_) {
    check_interrupt();
    if (const EventChunk* next = &chunk + 1; next != chunks_.data() + chunks_.size()) {
      const size_t count = std::min<size_t>(next->size(), 256);
      prefetch_items(next->days().data(), count);
      prefetch_items(next->cell(cell).data(), count);
    }
    visit(chunk.days(), chunk.cell(cell));
  }
}

}  // namespace mimsy
