// The way to the shards of a table: postgres_fdw's own connections, and so its user mappings, its
// transactions and its cancelling.
#pragma once

#include "mimsy/packing/messages.h"
#include "mimsy/shards/request.h"

namespace mimsy::shards {

using TakeRecord = std::function<void(size_t shard, packing::ByteView record)>;

class Link {
 public:
  // Nothing unless the table is partitioned by its symbol alone, some partition is postgres_fdw's,
  // and no partition is another wrapper's.
  static std::optional<Link> to(Relation table, const postgres::SourceShape& shape);

  size_t size() const { return shards_.size(); }
  std::string name_of(size_t shard) const;

  // Asks at once all those whose body is not empty. Each one's records come in order.
  void ask(Request kind, std::span<const packing::Bytes> bodies, const TakeRecord& take) const;
  void ask_all(Request kind, const packing::Bytes& body, const TakeRecord& take) const;

 private:
  struct Shard {
    Oid partition;
    Oid server;  // InvalidOid for a partition that is here
    packing::Bytes head;
  };

  void ask_remote(std::span<const packing::Bytes> requests, const TakeRecord& take) const;

  Oid table_ = InvalidOid;
  std::vector<Shard> shards_;
};

}  // namespace mimsy::shards
