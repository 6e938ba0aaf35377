// A table's dictionary of symbols.
//
// A symbol's id is the first free number from the hash of its lower-case spelling on (linear
// probing). So a lookup needs no list in memory, and spellings that differ only in case lie
// together. When a symbol's last row goes, so does its entry, leaving a vacancy if a search must
// get past that id to reach another symbol.
//
//   u8 1 | the symbol        or, for a vacancy,        u8 0
#pragma once

#include <string>
#include <vector>

#include "mimsy/fastarray/store.h"

namespace mimsy::fastarray {

using SymbolId = uint32_t;

struct Symbol {
  std::string name;
  SymbolId id;
};

// The id that `name` has unless another symbol took it first.
SymbolId likely_id(std::string_view name);

std::optional<SymbolId> find_symbol(Store& store, std::string_view name, Snapshot snapshot);

// The symbols that equal `name` but for case.
std::vector<std::string> find_spellings(Store& store, std::string_view name, Snapshot snapshot);

// Every symbol that the snapshot sees, in byte order.
std::vector<Symbol> list_symbols(Store& store, Snapshot snapshot);

// Whether the snapshot sees the same entries as SnapshotSelf in the whole probe sequence of `name`.
bool sees_latest_entries(Store& store, std::string_view name, SnapshotData snapshot);

// The caller of these two must hold the writer lock.
SymbolId add_symbol(Store& store, std::string_view name, CommandId command);
void remove_symbol(Store& store, std::string_view name, CommandId command);

}  // namespace mimsy::fastarray
