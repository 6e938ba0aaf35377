// The partitions of a table that are its shards, and the way to ask them.
#pragma once

#include "mimsy/market/source.h"
#include "mimsy/pg/compat.h"
#include "mimsy/shards/request.h"

namespace mimsy::shards {

// Calls mimsy.serve() on other servers, all at once.
//
// postgres_fdw sends only SQL that it has written itself, and has no interface for any other. So
// Mimsy connects with libpq, as dblink does, using the foreign server's options and the user's
// mapping.

struct RemoteCall {
  size_t shard;
  Oid partition;
  Oid server;
  packing::Bytes request;
};

// The replies are taken in the order of the calls.
void call_shards(std::span<const RemoteCall> calls, const TakeRecord& take);

class Link {
 public:
  // Nothing unless the table is partitioned by its symbol alone, some partition is postgres_fdw's,
  // and no partition is another wrapper's.
  static std::optional<Link> to(Relation table, const SourceShape& shape);

  size_t size() const { return shards_.size(); }
  // Whether the shards hold changes of this transaction, which only postgres_fdw can see yet.
  bool has_written() const { return has_written_; }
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

  Oid table_ = InvalidOid;
  std::vector<Shard> shards_;
  bool has_written_ = false;
};

}  // namespace mimsy::shards
