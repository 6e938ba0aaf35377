// A set of keys that grows a key at a time, in any order.
#pragma once

#include <map>
#include <string>

#include "mimsy/series/days.h"

namespace mimsy::fastarray {

class KeySet {
 public:
  void add(const std::string& symbol, Day day) {
    words_[symbol][day / 64] |= uint64_t{1} << (day % 64);
  }

  bool contains(const std::string& symbol, Day day) const {
    const auto words = words_.find(symbol);
    if (words == words_.end()) return false;
    const auto word = words->second.find(day / 64);
    return word != words->second.end() && test_bit({&word->second, 1}, day % 64);
  }

  Days days_of(const std::string& symbol) const {
    const auto found = words_.find(symbol);
    if (found == words_.end()) return {};
    const Day first = found->second.begin()->first;
    Bits words(found->second.rbegin()->first - first + 1);
    for (const auto& [number, word] : found->second) words[number - first] = word;
    return {static_cast<size_t>(first), std::move(words)};
  }

 private:
  // For each symbol, a sparse bitmap of days: the words of a Days, keyed by word number.
  std::map<std::string, std::map<Day, uint64_t>> words_;
};

}  // namespace mimsy::fastarray
