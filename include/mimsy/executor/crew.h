// PostgreSQL's parallel workers, with a counter that all share and a queue from each.
#pragma once

#include <atomic>
#include <optional>

#include "mimsy/packing/bytes.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {

using Counter = std::atomic<size_t>;
static_assert(Counter::is_always_lock_free);

// Part of what a worker has made of the stocks from `first` on.
struct Message {
  size_t first;
  bool is_last;
  packing::ByteView bytes;
};

// How many workers the settings allow, and if `needs_cores`, how many of those have an idle core.
int workers_available(bool needs_cores);

// The leader's end. The session is in parallel mode until finish(), or until the abort that must
// otherwise follow. There may be fewer workers than were asked for, or none.
class Crew {
 public:
  Crew(int workers, packing::ByteView orders, size_t count);
  Crew(const Crew&) = delete;

  Counter& counter() { return *counter_; }
  size_t size() const { return inboxes_.size(); }

  // A worker's next message if it has come, which stays there until pop().
  const Message* peek(size_t worker);
  void pop(size_t worker) { inboxes_[worker].message.reset(); }
  // Whether peek() has found that worker gone, or all of them.
  bool has_left(size_t worker) const { return inboxes_[worker].is_closed; }
  bool has_left() const;
  // Until a message may have come.
  static void wait();

  // Raises any worker's error.
  void finish();

 private:
  struct Inbox {
    shm_mq_handle* queue;
    std::optional<Message> message;
    bool is_closed = false;
  };

  ParallelContext* context_ = nullptr;
  Counter* counter_ = nullptr;
  std::vector<Inbox> inboxes_;
};

// A worker's end.
class CrewMember {
 public:
  CrewMember(dsm_segment* segment, shm_toc* contents);

  packing::ByteView orders() const { return orders_; }
  Counter& counter() { return *counter_; }
  // Waits while the queue is full.
  void send(const Message& message);
  void leave();

 private:
  packing::ByteView orders_;
  Counter* counter_ = nullptr;
  shm_mq_handle* queue_ = nullptr;
};

}  // namespace mimsy::postgres
