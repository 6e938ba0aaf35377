// Work that falls into jobs which share nothing that they change, and need nothing of PostgreSQL's.
#pragma once

#include <cstddef>
#include <functional>

namespace mimsy {

using Job = std::function<void(size_t number)>;
// Does `count` jobs, perhaps on several threads and in any order.
using RunJobs = std::function<void(size_t count, const Job& job)>;

inline void run_in_turn(size_t count, const Job& job) {
  for (size_t number = 0; number < count; ++number) job(number);
}

}  // namespace mimsy
