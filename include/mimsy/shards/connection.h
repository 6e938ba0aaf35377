// Calls mimsy.serve() on other servers, all at once.
//
// postgres_fdw sends only SQL that it has written itself, and has no interface for any other. So
// Mimsy connects with libpq, as dblink does, using the foreign server's options and the user's
// mapping.
#pragma once

#include "mimsy/market/source.h"
#include "mimsy/pg/compat.h"

namespace mimsy::shards {

struct RemoteCall {
  size_t shard;
  Oid partition;
  Oid server;
  packing::Bytes request;
};

// The replies are taken in the order of the calls.
void call_shards(std::span<const RemoteCall> calls, const TakeRecord& take);

}  // namespace mimsy::shards
