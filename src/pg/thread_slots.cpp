// Keeps helper threads within the server's settings for parallel queries.
#include "mimsy/pg/thread_slots.h"

#include <sched.h>

#include "mimsy/engine/helpers.h"
#include "mimsy/pg/boundary.h"

namespace mimsy::postgres {
namespace {

// With the default parallel_setup_cost, which scales it.
constexpr std::chrono::microseconds kLeastWorkForHelpers{300};

// No database has this lock, and no SQL function can take one whose last field is so.
LOCKTAG lock_for_slot(int slot) {
  constexpr uint32 kMimsy = 0x6d696d73;
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, InvalidOid, kMimsy, slot, 3);
  return tag;
}

// No lock is taken, since a wrong count costs only time.
template <class Test>
int count_backends(Test test) {
  return static_cast<int>(
      std::ranges::count_if(std::span(ProcGlobal->allProcs, MaxBackends),
                            [&](const PGPROC& other) { return other.pid != 0 && test(other); }));
}

int idle_cores() {
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) != 0) return 0;
  const int busy = count_backends([](const PGPROC& other) {
    return &other == MyProc || (other.xmin != InvalidTransactionId && other.wait_event_info == 0);
  });
  return CPU_COUNT(&usable) - busy;
}

}  // namespace

size_t ThreadSlots::reserve(engine::Clock::duration work) {
  const double scale = parallel_setup_cost / DEFAULT_PARALLEL_SETUP_COST;
  if (work < scale * kLeastWorkForHelpers || !IsUnderPostmaster || IsInParallelMode()) return 0;
  int slots = max_parallel_workers - count_backends([](const PGPROC& other) {
                return other.lockGroupLeader != nullptr && other.lockGroupLeader != &other;
              });
  if (scale != 0) slots = std::min(slots, idle_cores());
  call([] {
    // A FATAL error leaves the stack as it is, and the helpers must not outlast what they read.
    static bool is_registered = false;
    if (!std::exchange(is_registered, true))
      before_shmem_exit([](int, Datum) { engine::stop_all_helpers(); }, 0);
  });
  for (int slot = 0; slot < slots && std::ssize(slots_) < max_parallel_workers_per_gather; ++slot) {
    const LOCKTAG tag = lock_for_slot(slot);
    if (call([&] { return LockAcquire(&tag, ExclusiveLock, false, true); }) !=
        LOCKACQUIRE_NOT_AVAIL)
      slots_.push_back(slot);
  }
  return slots_.size();
}

void ThreadSlots::release() {
  for (const int slot : std::exchange(slots_, {})) {
    const LOCKTAG tag = lock_for_slot(slot);
    call([&] { LockRelease(&tag, ExclusiveLock, false); });
  }
}

bool ThreadSlots::does_main_take_part() const { return parallel_leader_participation; }

}  // namespace mimsy::postgres
