// A shard's side: answers requests, with the rights of the role that home connects as.
#pragma once

#include "mimsy/packing/messages.h"

namespace mimsy::shards {

void serve(packing::ByteView request, const packing::TakeBytes& reply);

}  // namespace mimsy::shards
