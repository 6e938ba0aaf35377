// Splits and dividends on their way between servers. They may be on record at home or at a shard,
// and each side must restate for both.
#pragma once

#include "mimsy/sources/restater.h"

namespace mimsy::shards {

// No bytes if there are none.
packing::Bytes pack_actions(const postgres::Actions& actions);

// Serves such bytes as a table of actions.
class PackedActions : public postgres::Source {
 public:
  PackedActions();

  Days days_of(std::string_view symbol) override;
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, size_t property,
                                               fastarray::Focus focus) override;

 private:
  virtual packing::ByteView bytes_of(std::string_view symbol) = 0;

  postgres::Actions actions_of(std::string_view symbol);
};

}  // namespace mimsy::shards
