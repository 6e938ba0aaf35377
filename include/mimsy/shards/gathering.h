// Puts together an answer from the shards' parts of it.
#pragma once

#include <list>

#include "mimsy/executor/block_queue.h"
#include "mimsy/executor/named_section.h"
#include "mimsy/shards/dispatch.h"

namespace mimsy::shards {

// Makes the plan's cross-sections, which it then takes as made for as long as these last.
std::list<postgres::NamedSection> gather_sections(language::Plan& plan,
                                                  const postgres::Database& database,
                                                  postgres::Source& source);

// Lives in the current memory context, like its Cursor.
class Gathering {
 public:
  // Makes the translation's cross-sections, and rewrites its SQL to use them.
  Gathering(language::Translation& translation, const postgres::Database& database,
            postgres::Source& source);

  // Otherwise all that is left to do is that SQL.
  bool has_stocks() const { return dispatch_.has_value(); }

  // In the order that one server would give them. False at the end.
  bool next(RowBlock& block, bool wants_all);
  void add_to(Summary& summary);
  void close();

 private:
  struct Replies {
    postgres::BlockQueue later;
    std::optional<RowBlock> next;
  };

  bool start_round();

  size_t attributes_;
  std::list<postgres::NamedSection> sections_;
  std::optional<Dispatch> dispatch_;
  // Unless all rows are wanted, rounds start small, so that a LIMIT stops the work early.
  size_t round_size_ = 16;
  std::vector<Dispatch::Stock> stocks_;
  size_t next_stock_ = 0;
  std::vector<Replies> replies_;
};

}  // namespace mimsy::shards
