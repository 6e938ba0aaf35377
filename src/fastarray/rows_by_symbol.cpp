// Gathers rows that come in any order.
#include "mimsy/fastarray/rows_by_symbol.h"

#include <algorithm>

namespace mimsy::fastarray {

using packing::Rows;

RowsBySymbol::Entry& RowsBySymbol::entry_for(std::string_view symbol) {
  if (latest_ == nullptr || latest_->first != symbol) {
    auto found = entries_.find(symbol);
    if (found == entries_.end()) found = entries_.emplace(symbol, Entry{Rows(columns_), {}}).first;
    latest_ = &*found;
  }
  return latest_->second;
}

Rows& RowsBySymbol::add(std::string_view symbol, Day day) {
  Rows& rows = entry_for(symbol).rows;
  rows.add(day);
  bytes_in_memory_ += rows.words(0).size_bytes();
  return rows;
}

void RowsBySymbol::spill() {
  for (auto& [symbol, entry] : entries_) {
    if (entry.rows.empty()) continue;
    entry.spilled.push_back(spill_.write(entry.rows.words()));
    entry.rows = Rows(columns_);
  }
  bytes_in_memory_ = 0;
}

std::vector<std::string> RowsBySymbol::symbols() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

Rows RowsBySymbol::rows_of(std::string_view symbol) const {
  Rows rows(columns_);
  const auto found = entries_.find(symbol);
  if (found == entries_.end()) return rows;
  for (const Spill::Extent& extent : found->second.spilled) rows.append(spill_.read(extent));
  rows.append(found->second.rows.words());
  return rows;
}

}  // namespace mimsy::fastarray
