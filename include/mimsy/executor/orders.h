// What a leader tells its workers.
#pragma once

#include "mimsy/executor/share.h"
#include "mimsy/language/translator.h"

namespace mimsy::postgres {

// How the stocks of a pass are claimed.
struct Portions {
  size_t stocks = 0;
  size_t each = 1;
  // Workers leave the rest to the leader, and so exit while it is still busy.
  size_t last_for_workers = 0;

  Share::Stretch from(size_t first) const {
    return {std::min(first, stocks), std::min(first + each, stocks)};
  }
};

struct Orders {
  static Orders read(packing::ByteView bytes);
  // Nothing if the sections are too large to be worth copying.
  std::optional<packing::Bytes> write() const;

  language::Translation translation;  // as much as an Evaluation and a Summary need
  std::string datasets;               // those that the leader reads
  packing::ByteView request;          // that a shard is serving, if it is
  Portions portions;
  std::vector<SectionResult> sections;  // of the passes before the one that is shared
};

}  // namespace mimsy::postgres
