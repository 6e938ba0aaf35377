// Keeps helper threads within the server's settings for parallel queries.
//
// A library that is not preloaded has no shared memory in which to count the cluster's threads. So
// each thread takes one of max_parallel_workers numbered advisory locks, less one for each of
// PostgreSQL's own parallel workers. An abort releases the locks as it does any others.
#pragma once

#include "mimsy/engine/context.h"

namespace mimsy::postgres {

class ThreadSlots final : public engine::ThreadPolicy {
 public:
  size_t reserve(engine::Clock::duration work) override;
  void release() override;
  bool does_main_take_part() const override;

 private:
  std::vector<int> slots_;
};

}  // namespace mimsy::postgres
