// The session's own part in a statement. It starts each pass alone, and calls in workers if the
// pass turns out to be long. Rows come in the same order either way.
#pragma once

#include <deque>

#include "mimsy/executor/crew.h"
#include "mimsy/executor/evaluation.h"
#include "mimsy/executor/pace.h"

namespace mimsy::postgres {

class Leader final : public Share {
 public:
  // On a shard, `request` is the one that it serves.
  Leader(const language::Translation& translation, const Database& database,
         packing::ByteView request = {})
      : translation_(translation), database_(database), request_(request) {}

  void allow_workers(bool is_allowed) { is_allowed_ = is_allowed; }
  bool has_workers() const { return crew_.has_value(); }

  // The next rows of the answer, whichever process has made them. False at the end.
  bool next(Evaluation& own, RowBlock& block);

  void begin_pass(size_t stocks) override;
  Stretch claim() override;
  void add_up_in(Mergeable* total) override;
  void end_pass() override;
  SectionResult end_section(Section* section) override;

 private:
  // Rows of the leader's that must wait for a worker's.
  struct Held {
    size_t first;
    packing::Bytes rows;
  };

  void call_workers(int count);
  void dismiss_workers();
  void merge_partials();
  bool next_of_any(Evaluation& own, RowBlock& block);
  bool take_due_rows();
  void wait_for_rows();

  const language::Translation& translation_;
  const Database& database_;
  packing::ByteView request_;
  bool is_allowed_ = false;
  bool can_give_orders_ = true;
  std::vector<SectionResult> sections_;

  Pace pace_;
  bool gives_rows_ = true;
  Mergeable* total_ = nullptr;  // of a pass that gives none, if it can be made in parts
  std::optional<Crew> crew_;
  size_t next_ = 0;  // the first stock whose rows have not all been given, or with no crew, claimed

  std::deque<Held> held_;  // one for each portion claimed; the last is still growing
  size_t held_bytes_ = 0;
  bool has_own_stocks_ = true;
  bool is_over_ = false;
  packing::Bytes due_;
  packing::ByteReader due_left_{{}};
  Pace::Clock::time_point last_given_;
};

}  // namespace mimsy::postgres
