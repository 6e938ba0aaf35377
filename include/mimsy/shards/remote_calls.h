// Calls mimsy.serve() on other servers, all at once, over postgres_fdw's own connections, and so
// with its user mappings, its transactions and its cancelling.
#pragma once

#include "mimsy/packing/messages.h"
#include "mimsy/pg/compat.h"

namespace mimsy::shards {

using TakeRecord = std::function<void(size_t shard, packing::ByteView record)>;

struct RemoteCall {
  size_t shard;
  Oid partition;
  Oid server;
  packing::Bytes request;
};

// There must be a call.
void call_shards(std::span<const RemoteCall> calls, const TakeRecord& take);

}  // namespace mimsy::shards
