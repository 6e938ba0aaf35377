// The one way to open a table for queries, whether it is attached, saved, a table of actions or a
// shard's. All the checks of privileges and of trust are here.
#pragma once

#include "mimsy/error.h"
#include "mimsy/market/source.h"
#include "mimsy/pg/compat.h"

namespace mimsy::postgres {

// Every column of numbers is a property, whatever the user's rights. With no key given, that is the
// first text column and the first date. This takes no lock.
SourceShape shape_of(Oid table, AttrNumber symbol = InvalidAttrNumber,
                     AttrNumber date = InvalidAttrNumber);
SourceShape::Property property_for(std::string name, AttrNumber column);

struct Access {
  // SQL on a table can run its owner's functions with the reader's rights. Unless the table is
  // trusted, it is read so only for its owner.
  bool is_trusted;
  // Splits and dividends are read whatever the user's rights on them, or else prices would silently
  // go unrestated.
  bool is_of_actions = false;
};

struct OpenedSource {
  std::shared_ptr<Source> source;  // null if the user may not use the table at all
  std::shared_ptr<Source> actions_on_shards = nullptr;
  std::optional<Error> denial = {};  // why the table, or a column of it, is left out
};

// The table is not locked or read until something is asked of the source.
OpenedSource open_source(SourceShape shape, Access access);

// The shape was worked out with no lock, so this also checks that the table still has it.
void lock_table(const SourceShape& shape);
// For a table that is not read through the executor.
void check_privileges(Relation table, const SourceShape& shape);

// These two are for open_source(), which has made the checks. The first reads a fastarray table's
// runs directly, and the second reads any relation with SQL.
std::unique_ptr<Source> make_packed_source(Relation table, SourceShape shape);
std::unique_ptr<Source> make_queried_source(Relation table, SourceShape shape);

}  // namespace mimsy::postgres
