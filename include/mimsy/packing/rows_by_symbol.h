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
  // If `spill` is null, all rows stay in memory and spill() does nothing.
  RowsBySymbol(size_t columns, std::unique_ptr<Spill> spill)
      : columns_(columns), spill_(std::move(spill)) {}

  // Adds a row of NULLs, and returns the symbol's rows in memory, of which the new row is the last.
  Rows& add(std::string_view symbol, Day day, uint32_t tag = 0);
  // The symbol is listed by symbols() even if `rows` is empty.
  void add(std::string_view symbol, Rows rows);

  size_t bytes_in_memory() const { return bytes_in_memory_; }
  void spill();

  bool contains(std::string_view symbol) const { return entries_.contains(symbol); }
  size_t count_of(std::string_view symbol) const;
  // The symbols that have been added, in byte order.
  std::vector<std::string> symbols() const;
  // A symbol's rows in the order of their arrival. take() also drops them, but keeps the symbol.
  Rows rows_of(std::string_view symbol) const;
  Rows take(std::string_view symbol);

 private:
  // The rows of one symbol in one spill. In the file they follow two words that locate the symbol's
  // previous extent. With input in order of date each spill has an extent for every symbol, so a
  // list of all extents in memory would outgrow the rows.
  struct Extent {
    size_t first_word = 0;
    size_t rows = 0;
  };
  struct Entry {
    Rows rows;
    Extent last_spilled = {};
    size_t spilled_rows = 0;
    // The symbol that came next last time. Input in order of date repeats that order every day.
    std::pair<const std::string, Entry>* successor = nullptr;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Entries = std::unordered_map<std::string, Entry, Hash, std::equal_to<>>;

  Entry& entry_for(std::string_view symbol);
  static void prefetch_after(const Entry& entry);

  size_t columns_;
  Entries entries_;
  Entries::value_type* latest_ = nullptr;
  size_t bytes_in_memory_ = 0;
  std::unique_ptr<Spill> spill_;
  size_t spilled_words_ = 0;
};

}  // namespace mimsy::packing
