// Turns the rows of mimsy.source, and saved series, into sources for the current user.
#pragma once

#include "mimsy/postgres/source.h"

namespace mimsy::postgres {

struct Attachment {
  Oid table;
  Oid actions_of;  // for a table of splits and dividends, its table of prices
  bool shared;
  AttrNumber symbol;
  AttrNumber date;
  std::vector<AttrNumber> per_share;
};

// In order of precedence.
std::vector<Attachment> list_attachments();

struct ActionSource {
  std::unique_ptr<Source> source;
  Oid prices;
  bool shared;
};

// Whether a table of actions has a say in a table of prices. Anyone can make one.
bool may_restate(bool shared, Oid actions_owner, Oid prices_owner);

struct Attached {
  std::vector<std::unique_ptr<Source>> sources;
  std::vector<ActionSource> actions;
  size_t actions_on_shards = 0;  // those of `actions`, which come last
  // A table or column that the user may not read is left out. This tells of the first.
  std::optional<Error> denial;
};

Attached open_attached();

// For a shard: just this source, with any actions that it was lent, and then the server's own.
Attached with_actions(std::unique_ptr<Source> source, std::unique_ptr<Source> lent);

// Its first column of numbers becomes `property`. The user must be able to read it.
std::unique_ptr<Source> open_saved_series(Oid table, const std::string& property);

}  // namespace mimsy::postgres
