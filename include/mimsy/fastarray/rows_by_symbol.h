// Gathers rows that come in any order, and gives them back a symbol at a time.
#pragma once

#include <string>
#include <unordered_map>

#include "mimsy/fastarray/spill.h"
#include "mimsy/packing/rows.h"

namespace mimsy::fastarray {

class RowsBySymbol {
 public:
  explicit RowsBySymbol(size_t columns) : columns_(columns) {}

  // Adds a row of NULLs, which is the last of the result.
  packing::Rows& add(std::string_view symbol, Day day);
  // Lists a symbol, although it may get no rows.
  void add_symbol(std::string_view symbol) { entry_for(symbol); }

  // Rows can move to a temporary file.
  size_t bytes_in_memory() const { return bytes_in_memory_; }
  void spill();

  bool contains(std::string_view symbol) const { return entries_.contains(symbol); }
  // In byte order.
  std::vector<std::string> symbols() const;
  // In the order in which they came.
  packing::Rows rows_of(std::string_view symbol) const;

 private:
  struct Entry {
    packing::Rows rows;
    std::vector<Spill::Extent> spilled;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Entries = std::unordered_map<std::string, Entry, Hash, std::equal_to<>>;

  Entry& entry_for(std::string_view symbol);

  size_t columns_;
  Entries entries_;
  Entries::value_type* latest_ = nullptr;
  size_t bytes_in_memory_ = 0;
  Spill spill_;
};

inline bool should_spill(size_t bytes_in_memory) {
  return bytes_in_memory / 1024 >= static_cast<size_t>(maintenance_work_mem);
}

}  // namespace mimsy::fastarray
