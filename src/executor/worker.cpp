// A parallel worker: runs the leader's SQL, and has stocks in one of its passes.
#include "mimsy/executor/crew.h"
#include "mimsy/executor/database.h"
#include "mimsy/executor/evaluation.h"
#include "mimsy/executor/orders.h"
#include "mimsy/shards/service.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kMessageBytes = size_t{64} << 10;

class Worker final : public Share {
 public:
  Worker(CrewMember& crew, const Orders& orders) : crew_(crew), orders_(orders) {}

  void put(const RowBlock& block) {
    if (!is_shared() || block.size() == 0) return;
    block.write(rows_);
    if (rows_.size() >= kMessageBytes) send_rows(false);
  }

  void begin_pass(size_t stocks) override {
    if (is_shared() && stocks != orders_.portions.stocks) {
      throw std::logic_error("a worker sees other stocks than its leader does");
    }
  }

  Stretch claim() override {
    if (claimed_.first != claimed_.second && total_ == nullptr) send_rows(true);
    claimed_ = {};
    const Portions& portions = orders_.portions;
    if (!is_shared() || crew_.counter() > portions.last_for_workers) return {};
    return claimed_ = portions.from(crew_.counter().fetch_add(portions.each));
  }

  void add_up_in(Mergeable* total) override { total_ = is_shared() ? total : nullptr; }

  void end_pass() override {
    ++pass_;
    if (total_ != nullptr) send_partial(std::exchange(total_, nullptr)->partial());
  }

  void send_partial(packing::ByteView partial) {
    for (packing::ByteView rest = partial; !rest.empty();) {
      const size_t size = std::min(rest.size(), kMessageBytes);
      crew_.send({0, size == rest.size(), rest.first(size)});
      rest = rest.subspan(size);
    }
  }

  SectionResult end_section(Section* /*section*/) override {
    end_pass();
    return pass_ <= orders_.sections.size() ? orders_.sections[pass_ - 1] : result_of(nullptr);
  }

 private:
  bool is_shared() const { return pass_ == orders_.sections.size(); }

  void send_rows(bool is_last) {
    crew_.send({claimed_.first, is_last, rows_});
    rows_.clear();
  }

  CrewMember& crew_;
  const Orders& orders_;
  size_t pass_ = 0;
  Stretch claimed_;
  Mergeable* total_ = nullptr;
  packing::Bytes rows_;
};

void work(dsm_segment* segment, shm_toc* contents) {
  CrewMember crew(segment, contents);
  const Orders orders = Orders::read(crew.orders());
  const language::Translation& translation = orders.translation;
  std::optional<shards::Service> service;
  if (!orders.request.empty()) service.emplace(orders.request);
  const std::shared_ptr<const Database> database =
      service ? service->database() : std::make_shared<Database>(orders.datasets);
  Worker worker(crew, orders);
  Evaluation evaluation(translation, *database);
  if (const std::optional<language::SectionCall>& call = translation.section) {
    evaluation.add_to(*make_section(section_method_named(call->method), call->count), worker);
  } else if (translation.summarizes) {
    Summary summary(translation.key, translation.horizons,
                    SummaryMemory::passing_on(std::bind_front(&Worker::send_partial, &worker)));
    evaluation.add_to(summary, worker);
  } else {
    for (RowBlock block; evaluation.next(block, worker);) worker.put(block);
  }
  crew.leave();
  evaluation.close();
}

}  // namespace
}  // namespace mimsy::postgres

extern "C" PGDLLEXPORT void mimsy_worker_main(dsm_segment* segment, shm_toc* contents) {
  mimsy::postgres::entry_point<mimsy::postgres::work>(segment, contents);
}
