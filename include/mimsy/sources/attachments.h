// Turns what datasets have attached into sources for the current user.
#pragma once

#include "mimsy/catalog/objects.h"
#include "mimsy/sources/opening.h"

namespace mimsy::postgres {

struct ActionSource {
  bool applies_to(const Source& other) const { return is_for_all || prices == other.shape().table; }

  std::unique_ptr<Source> source;
  Oid prices;
  // Only the dataset's owners have a say in its other tables.
  bool is_for_all = true;
};

// One dataset's.
struct DatasetTables {
  std::vector<std::unique_ptr<Source>> sources;
  std::vector<ActionSource> actions;
  size_t actions_on_shards = 0;  // those of `actions`, which come last
};

struct Attached {
  std::vector<DatasetTables> datasets;  // those in which the user may read some source
  // A table or column that the user may not read is left out. This tells of the first.
  std::optional<Error> denial;
};

Attached open_attached(std::span<const Dataset> datasets);
// For a shard: just this source, with any actions that it was lent, and then the server's own for
// it.
Attached with_actions(std::unique_ptr<Source> source, std::unique_ptr<Source> lent);

// Its first column of numbers becomes `property`.
std::unique_ptr<Source> open_saved_series(const Object& saved, const std::string& property);

}  // namespace mimsy::postgres
