// Gathers rows that come in any order.
#include "mimsy/packing/rows_by_symbol.h"

#include <algorithm>

namespace mimsy::packing {

RowsBySymbol::Entry& RowsBySymbol::entry_for(std::string_view symbol) {
  if (latest_ != nullptr && latest_->first == symbol) return latest_->second;
  Entries::value_type* next = latest_ == nullptr ? nullptr : latest_->second.successor;
  if (next == nullptr || next->first != symbol) {
    auto found = entries_.find(symbol);
    if (found == entries_.end()) found = entries_.emplace(symbol, Entry{Rows(columns_), {}}).first;
    next = &*found;
    if (latest_ != nullptr) latest_->second.successor = next;
  }
  latest_ = next;
  return next->second;
}

Rows& RowsBySymbol::add(std::string_view symbol, Day day, uint32_t tag) {
  Rows& rows = entry_for(symbol).rows;
  const size_t before = rows.bytes_held();
  rows.add(day, tag);
  bytes_in_memory_ += rows.bytes_held() - before;
  return rows;
}

void RowsBySymbol::add(std::string_view symbol, Rows rows) {
  Rows& held = entry_for(symbol).rows;
  bytes_in_memory_ -= held.bytes_held();
  if (held.empty()) {
    held = std::move(rows);
  } else {
    held.append(rows.words());
  }
  bytes_in_memory_ += held.bytes_held();
}

void RowsBySymbol::spill() {
  if (!spill_) return;
  for (auto& [symbol, entry] : entries_) {
    const Rows rows = std::exchange(entry.rows, Rows(columns_));
    if (rows.empty()) continue;
    spill_->write(rows.words());
    entry.spilled.push_back({spilled_words_, rows.size()});
    spilled_words_ += rows.words().size();
  }
  bytes_in_memory_ = 0;
}

size_t RowsBySymbol::count_of(std::string_view symbol) const {
  const Entry& entry = entries_.find(symbol)->second;
  size_t count = entry.rows.size();
  for (const Extent& extent : entry.spilled) count += extent.rows;
  return count;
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
  rows.reserve(count_of(symbol));
  for (const Extent& extent : found->second.spilled) {
    spill_->read(extent.first_word, rows.extend(extent.rows));
  }
  rows.append(found->second.rows.words());
  return rows;
}

Rows RowsBySymbol::take(std::string_view symbol) {
  Entry& entry = entry_for(symbol);
  bytes_in_memory_ -= entry.rows.bytes_held();
  Rows rows = entry.spilled.empty() ? std::move(entry.rows) : rows_of(symbol);
  entry = {Rows(columns_), {}};
  return rows;
}

}  // namespace mimsy::packing
