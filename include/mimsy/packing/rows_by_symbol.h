// Gathers rows that come in any order, and gives them back a symbol at a time.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "mimsy/packing/rows.h"
#include "mimsy/packing/spill.h"

namespace mimsy::packing {

class RowsBySymbol {
 public:
  // With no `spill`, spill() does nothing.
  RowsBySymbol(size_t columns, std::unique_ptr<Spill> spill)
      : columns_(columns), spill_(std::move(spill)) {}

  // Adds a row of NULLs, which is the last of the result.
  Rows& add(std::string_view symbol, Day day, uint32_t tag = 0);
  // With no rows, it still lists the symbol.
  void add(std::string_view symbol, Rows rows);

  size_t bytes_in_memory() const { return bytes_in_memory_; }
  void spill();

  bool contains(std::string_view symbol) const { return entries_.contains(symbol); }
  size_t count_of(std::string_view symbol) const;
  // In byte order.
  std::vector<std::string> symbols() const;
  // In the order in which they came. The second also forgets them, but not the symbol.
  Rows rows_of(std::string_view symbol) const;
  Rows take(std::string_view symbol);

 private:
  // In the file, a symbol's rows come after two words that give its extent before. In order of date
  // each spill has an extent for every symbol, and a list of them all would outgrow the rows.
  struct Extent {
    size_t first_word = 0;
    size_t rows = 0;
  };
  struct Entry {
    Rows rows;
    Extent last_spilled = {};
    size_t spilled_rows = 0;
    // In order of date, symbols come in the same order every day.
    std::pair<const std::string, Entry>* successor = nullptr;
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
  std::unique_ptr<Spill> spill_;
  size_t spilled_words_ = 0;
};

}  // namespace mimsy::packing
