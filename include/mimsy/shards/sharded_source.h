// A table whose stocks are on shards, as a source.
#pragma once

#include "mimsy/sources/opening.h"

namespace mimsy::shards {

// As open_source(), but a table that has shards is read through them, and is locked at once.
postgres::OpenedSource open_with_shards(SourceShape shape, postgres::Access access);

}  // namespace mimsy::shards
