// Turns what datasets have attached into sources for the current user.
#pragma once

#include "mimsy/catalog/objects.h"
#include "mimsy/market/market.h"
#include "mimsy/sources/opening.h"

namespace mimsy::postgres {

// `open` is open_source(), or one that also knows of shards.
Attached open_attached(std::span<const Dataset> datasets,
                       OpenedSource (*open)(SourceShape, Access));
// For a table that need not be attached: just this source, with any actions that are given, and
// then those that this server has for it.
Attached with_actions(std::shared_ptr<Source> source, std::shared_ptr<Source> given = nullptr);

// Each is opened when it is first used. They refer to `objects`.
std::vector<SavedSeries> list_saved_series(const Objects& objects);

}  // namespace mimsy::postgres
