// PostgreSQL's parallel workers.
#include "mimsy/executor/crew.h"

#include <algorithm>
#include <array>
#include <thread>

namespace mimsy::postgres {
namespace {

constexpr size_t kQueueBytes = size_t{256} << 10;
constexpr uint64 kKey = 1;

// The shared memory has this, then a queue for each worker, and then the orders.
struct Header {
  shm_mq* queue(size_t worker) {
    return reinterpret_cast<shm_mq*>(reinterpret_cast<char*>(this + 1) + worker * kQueueBytes);
  }
  std::byte* orders() { return reinterpret_cast<std::byte*>(queue(workers)); }

  Counter counter;
  size_t workers;
  size_t order_bytes;
};

// Those that have a snapshot and are not waiting, this one included. No lock is taken, since a
// wrong count costs only time.
int busy_backends() {
  return static_cast<int>(
      std::ranges::count_if(std::span(ProcGlobal->allProcs, MaxBackends), [](const PGPROC& other) {
        return other.pid != 0 && other.xmin != InvalidTransactionId && other.wait_event_info == 0;
      }));
}

}  // namespace

int workers_available(bool needs_cores) {
  if (!IsUnderPostmaster || IsInParallelMode()) return 0;
  const int allowed = std::min(max_parallel_workers_per_gather, max_parallel_workers);
  if (!needs_cores || allowed == 0) return allowed;
  static const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cores - std::max(busy_backends(), 1), 0, allowed);
}

Crew::Crew(int workers, packing::ByteView orders, size_t count) {
  const size_t size = sizeof(Header) + workers * kQueueBytes + orders.size();
  const InContext memory(CurTransactionContext);
  void* shared = call([&] {
    EnterParallelMode();
    context_ = CreateParallelContext("$libdir/mimsy", "mimsy_worker_main", workers);
    shm_toc_estimate_chunk(&context_->estimator, size);
    shm_toc_estimate_keys(&context_->estimator, 1);
    InitializeParallelDSM(context_);
    void* chunk = shm_toc_allocate(context_->toc, size);
    shm_toc_insert(context_->toc, kKey, chunk);
    return chunk;
  });
  auto* header = new (shared) Header{count, static_cast<size_t>(workers), orders.size()};
  std::ranges::copy(orders, header->orders());
  counter_ = &header->counter;
  call([&] {
    for (int i = 0; i < context_->nworkers; ++i) {
      shm_mq_set_receiver(shm_mq_create(header->queue(i), kQueueBytes), MyProc);
    }
    LaunchParallelWorkers(context_);
  });
  for (int i = 0; i < context_->nworkers_launched; ++i) {
    BackgroundWorkerHandle* worker = context_->worker[i].bgwhandle;
    inboxes_.push_back(
        {call([&] { return shm_mq_attach(header->queue(i), context_->seg, worker); }), {}});
  }
}

const Message* Crew::peek(size_t worker) {
  Inbox& inbox = inboxes_[worker];
  if (!inbox.message && !inbox.is_closed) {
    Size size = 0;
    void* data = nullptr;
    const shm_mq_result result =
        call([&] { return shm_mq_receive(inbox.queue, &size, &data, true); });
    inbox.is_closed = result == SHM_MQ_DETACHED;
    if (result == SHM_MQ_SUCCESS) {
      packing::ByteReader in({static_cast<const std::byte*>(data), size});
      inbox.message = Message{in.number<size_t>(), in.number<size_t>() != 0, in.rest()};
    }
  }
  return inbox.message ? &*inbox.message : nullptr;
}

bool Crew::has_left() const { return std::ranges::all_of(inboxes_, &Inbox::is_closed); }

void Crew::wait() {
  call([] {
    CHECK_FOR_INTERRUPTS();
    WaitLatch(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH, 0, PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    CHECK_FOR_INTERRUPTS();
  });
}

void Crew::finish() {
  call([&] {
    WaitForParallelWorkersToFinish(context_);
    for (const Inbox& inbox : inboxes_) shm_mq_detach(inbox.queue);
    DestroyParallelContext(context_);
    ExitParallelMode();
  });
}

CrewMember::CrewMember(dsm_segment* segment, shm_toc* contents) {
  call([&] {
    auto* header = static_cast<Header*>(shm_toc_lookup(contents, kKey, false));
    orders_ = {header->orders(), header->order_bytes};
    counter_ = &header->counter;
    shm_mq_set_sender(header->queue(ParallelWorkerNumber), MyProc);
    queue_ = shm_mq_attach(header->queue(ParallelWorkerNumber), segment, nullptr);
  });
}

void CrewMember::send(const Message& message) {
  const std::array<size_t, 2> label{message.first, message.is_last ? 1U : 0U};
  std::array<shm_mq_iovec, 2> parts{
      {{reinterpret_cast<const char*>(label.data()), sizeof label},
       {reinterpret_cast<const char*>(message.bytes.data()), message.bytes.size()}}};
  if (call([&] { return shm_mq_sendv(queue_, parts.data(), 2, false, true); }) != SHM_MQ_SUCCESS) {
    throw Error(sqlstate::kWrongState, "the query that this worker serves has ended");
  }
}

void CrewMember::leave() {
  call([&] { shm_mq_detach(queue_); });
}

}  // namespace mimsy::postgres
