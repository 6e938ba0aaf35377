// What a connection keeps of its tables between statements, and the memory that this may take.
#pragma once

#include <atomic>
#include <memory>

#include "mimsy/memory.h"
#include "mimsy/packing/stretches.h"

namespace mimsy::fastarray {

// Counts some bytes as kept for as long as it lasts. Any thread may make one.
class KeptBytes {
 public:
  explicit KeptBytes(size_t bytes) : bytes_(bytes) { total_ += bytes; }
  KeptBytes(const KeptBytes&) = delete;
  ~KeptBytes() { total_ -= bytes_; }

  static bool has_room() { return thread_memory.is_counted && total_ < memory_account.limit() / 4; }

 private:
  static inline std::atomic<size_t> total_ = 0;
  size_t bytes_;
};

// The stretches of those columns of a run of which a part has been read. Any thread may add to
// them.
class KeptStretches {
 public:
  KeptStretches() = default;
  KeptStretches(const KeptStretches& other) { add_all(other); }
  KeptStretches(KeptStretches&& other) noexcept : first_(other.first_.exchange(nullptr)) {}
  KeptStretches& operator=(KeptStretches other) noexcept {
    first_ = other.first_.exchange(first_);
    return *this;
  }
  ~KeptStretches() {
    for (Node* node = first_; node != nullptr;) delete std::exchange(node, node->next);
  }

  void prefetch() const { __builtin_prefetch(first_); }

  // Null if there are none.
  const packing::Stretches* find(size_t column) const {
    for (const Node* node = first_; node != nullptr; node = node->next) {
      if (node->column == column) return &node->stretches;
    }
    return nullptr;
  }

  void add(size_t column, packing::Stretches stretches) const {
    auto* node = new Node{first_, column, std::move(stretches)};
    while (!first_.compare_exchange_weak(node->next, node)) {
    }
  }

  void add_all(const KeptStretches& other) const {
    for (const Node* node = other.first_; node != nullptr; node = node->next)
      add(node->column, node->stretches);
  }

 private:
  struct Node {
    Node* next;
    size_t column;
    packing::Stretches stretches;
    KeptBytes bytes{sizeof(Node) + stretches.bytes_held()};
  };

  mutable std::atomic<Node*> first_ = nullptr;
};

}  // namespace mimsy::fastarray
