// Gathers rows that come in any order.
#include "mimsy/packing/rows_by_symbol.h"

#include <algorithm>

namespace mimsy::packing {

RowsBySymbol::Entry& RowsBySymbol::entry_for(std::string_view symbol) {
  if (latest_ != nullptr && latest_->first == symbol) return latest_->second;
  Entries::value_type* next = latest_ == nullptr ? nullptr : latest_->second.successor;
  if (next == nullptr || next->first != symbol) {
    auto found = entries_.find(symbol);
    if (found == entries_.end()) found = entries_.emplace(symbol, Entry{Rows(columns_)}).first;
    next = &*found;
    if (latest_ != nullptr) latest_->second.successor = next;
  }
  latest_ = next;
  return next->second;
}

// In order of date, each row goes to a different place in memory.
void RowsBySymbol::prefetch_after(const Entry& entry) {
  const Entries::value_type* next = entry.successor;
  if (next == nullptr || (next = next->second.successor) == nullptr) return;
  next->second.rows.prefetch_next_row();
  if (next->second.successor != nullptr) prefetch_items(next->second.successor, 1);
}

Rows& RowsBySymbol::add(std::string_view symbol, Day day, uint32_t tag) {
  const Entries::value_type* const previous = latest_;
  Entry& entry = entry_for(symbol);
  if (latest_ != previous) prefetch_after(entry);
  Rows& rows = entry.rows;
  const size_t before = rows.bytes_held();
  // Starting at half the size that it last reached saves growing step by step.
  if (before == 0) rows.reserve(entry.last_spilled.rows / 2);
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
  constexpr size_t kWordsInWrite = size_t{1} << 15;
  std::vector<uint64_t> small;  // small extents, gathered into one write
  for (auto& [symbol, entry] : entries_) {
    const Rows rows = std::exchange(entry.rows, Rows(columns_));
    if (rows.empty()) continue;
    const Extent before = std::exchange(entry.last_spilled, {spilled_words_, rows.size()});
    entry.spilled_rows += rows.size();
    spilled_words_ += 2 + rows.words().size();
    small.insert(small.end(), {before.first_word, before.rows});
    if (small.size() + rows.words().size() < kWordsInWrite) {
      small.insert(small.end(), rows.words().begin(), rows.words().end());
      continue;
    }
    spill_->write(small);
    spill_->write(rows.words());
    small.clear();
  }
  if (!small.empty()) spill_->write(small);
  bytes_in_memory_ = 0;
}

size_t RowsBySymbol::count_of(std::string_view symbol) const {
  const Entry& entry = entries_.find(symbol)->second;
  return entry.rows.size() + entry.spilled_rows;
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
  const size_t spilled = found->second.spilled_rows;
  std::span<uint64_t> unfilled = rows.extend(spilled);
  const size_t row_words = spilled == 0 ? 0 : unfilled.size() / spilled;
  std::vector<uint64_t> words;
  for (Extent extent = found->second.last_spilled; extent.rows != 0;
       extent = {words[0], words[1]}) {
    words.resize(2 + extent.rows * row_words);
    spill_->read(extent.first_word, words);
    std::copy_backward(words.begin() + 2, words.end(), unfilled.end());
    unfilled = unfilled.first(unfilled.size() - extent.rows * row_words);
  }
  rows.append(found->second.rows.words());
  return rows;
}

Rows RowsBySymbol::take(std::string_view symbol) {
  Entry& entry = entry_for(symbol);
  bytes_in_memory_ -= entry.rows.bytes_held();
  Rows rows = entry.spilled_rows == 0 ? std::move(entry.rows) : rows_of(symbol);
  entry = {Rows(columns_)};
  return rows;
}

}  // namespace mimsy::packing
