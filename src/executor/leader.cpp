// The session's own part in a statement.
#include "mimsy/executor/leader.h"

#include "mimsy/executor/database.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kMostHeldBytes = size_t{2} << 20;

}  // namespace

void Leader::begin_pass(size_t stocks) {
  pace_ = Pace(stocks);
  next_ = 0;
}

void Leader::add_up_in(Mergeable* total) {
  gives_rows_ = false;
  total_ = total;
}

void Leader::call_workers(int count) {
  const std::optional<packing::Bytes> orders =
      database_.sources().make_public()
          ? Orders{translation_, database_.setting(), request_, pace_.portions(), sections_}.write()
          : std::nullopt;
  can_give_orders_ = orders.has_value();
  if (!orders) return;
  const int started = static_cast<int>(crew_.emplace(count, *orders, next_).size());
  call([&] { elog(DEBUG1, "Mimsy shares a pass with %d workers", started); });
}

void Leader::dismiss_workers() {
  crew_->finish();
  crew_.reset();
}

Share::Stretch Leader::claim() {
  if (!crew_) {
    const int workers = pace_.workers_for(next_);
    if (workers > 0 && is_allowed_ && can_give_orders_ && (gives_rows_ || total_ != nullptr)) {
      call_workers(workers);
    }
  }
  const Portions& portions = pace_.portions();
  if (!crew_) return portions.from(std::exchange(next_, next_ + portions.each));
  if (total_ != nullptr) merge_partials();
  const bool takes_part = parallel_leader_participation || crew_->size() == 0;
  const Stretch claimed =
      portions.from(takes_part ? crew_->counter().fetch_add(portions.each) : portions.stocks);
  if (gives_rows_) held_.push_back({claimed.first, {}});
  return claimed;
}

// A worker waits while it is sending, so a partial result that has begun to come is taken whole.
void Leader::merge_partials() {
  for (size_t worker = 0; worker < crew_->size(); ++worker) {
    packing::Bytes partial;
    while (true) {
      check_for_interrupts();
      if (const Message* message = crew_->peek(worker)) {
        packing::append_bytes(partial, message->bytes);
        if (message->is_last) total_->merge(std::exchange(partial, {}));
        crew_->pop(worker);
      } else if (partial.empty() || crew_->has_left(worker)) {
        break;
      } else {
        Crew::wait();
      }
    }
  }
}

void Leader::end_pass() {
  while (crew_) {
    merge_partials();
    crew_->has_left() ? dismiss_workers() : Crew::wait();
  }
  gives_rows_ = true;
  total_ = nullptr;
}

SectionResult Leader::end_section(Section* section) {
  end_pass();
  return sections_.emplace_back(result_of(section));
}

// Moves on past any portion that has ended. False if the rows that are due have yet to be made.
bool Leader::take_due_rows() {
  bool has_ended = false;
  due_.clear();
  if (!held_.empty() && held_.front().first == next_) {
    due_.swap(held_.front().rows);
    held_bytes_ -= due_.size();
    has_ended = held_.size() > 1;
    if (has_ended) held_.pop_front();
  } else {
    for (size_t worker = 0; worker < crew_->size(); ++worker) {
      const Message* message = crew_->peek(worker);
      if (message == nullptr || message->first != next_) continue;
      packing::append_bytes(due_, message->bytes);
      has_ended = message->is_last;
      crew_->pop(worker);
      break;
    }
  }
  due_left_ = packing::ByteReader(due_);
  if (has_ended) next_ += pace_.portions().each;
  return has_ended || !due_.empty();
}

void Leader::wait_for_rows() {
  if (!crew_->has_left()) return Crew::wait();
  dismiss_workers();
  throw std::logic_error("a worker has left without giving its rows");
}

bool Leader::next_of_any(Evaluation& own, RowBlock& block) {
  while (due_left_.rest().empty()) {
    if (!crew_) {
      has_own_stocks_ = own.next(block, *this);
      if (!crew_) return has_own_stocks_;
    } else if (next_ >= pace_.portions().stocks) {
      dismiss_workers();
      return false;
    } else if (take_due_rows()) {
      continue;
    } else if (!has_own_stocks_ || held_bytes_ > kMostHeldBytes) {
      wait_for_rows();
      continue;
    } else {
      has_own_stocks_ = own.next(block, *this);
    }
    if (block.size() == 0) continue;
    packing::Bytes& rows = held_.back().rows;
    const size_t before = rows.size();
    block.write(rows);
    held_bytes_ += rows.size() - before;
  }
  block.read(due_left_);
  return true;
}

bool Leader::next(Evaluation& own, RowBlock& block) {
  pace_.discount(Pace::Clock::now() - last_given_);
  bool has_rows = false;
  while (!has_rows && !is_over_) {
    is_over_ = !next_of_any(own, block);
    has_rows = !is_over_ && block.size() != 0;
  }
  last_given_ = Pace::Clock::now();
  return has_rows;
}

}  // namespace mimsy::postgres
