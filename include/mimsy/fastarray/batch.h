// The changes that one statement makes to one table, gathered so that runs are written once.
#pragma once

#include <unordered_map>

#include "mimsy/fastarray/key_set.h"
#include "mimsy/fastarray/rewrite.h"
#include "mimsy/fastarray/spill.h"

namespace mimsy::fastarray {

// Whoever has a batch holds the table's *writer lock*, which lasts until the transaction ends.
// SnapshotSelf then shows the latest state of the table, and nobody else can change it.
class Batch {
 public:
  Batch(Relation table, CommandId command);

  Oid table() const { return table_; }
  CommandId command() const { return command_; }
  const Layout& layout() const { return layout_; }

  void add(TupleTableSlot* slot);
  void remove(const std::string& symbol, Day day);

  // Added rows can move to a temporary file.
  size_t bytes_in_memory() const { return bytes_in_memory_; }
  void spill();

  // Leaves the batch as it is, so that it can be written again after a rollback to a savepoint.
  void write() const;

 private:
  struct Edits {
    Rows added;
    std::vector<Spill::Extent> spilled;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using BySymbol = std::unordered_map<std::string, Edits, Hash, std::equal_to<>>;

  Edits& edits_of(std::string_view symbol);
  Changes collect(const std::string& symbol) const;

  Oid table_;
  CommandId command_;
  Layout layout_;
  BySymbol edits_;  // has every symbol that is changed
  KeySet removed_;
  BySymbol::value_type* latest_ = nullptr;
  size_t bytes_in_memory_ = 0;
  Spill spill_;
};

}  // namespace mimsy::fastarray
