// The changes that one statement makes to one table.
#include "mimsy/fastarray/batch.h"

#include <algorithm>

namespace mimsy::fastarray {

Batch::Batch(Relation table, CommandId command)
    : table_(RelationGetRelid(table)), command_(command), layout_(RelationGetDescr(table)) {}

Batch::Edits& Batch::edits_of(std::string_view symbol) {
  if (latest_ == nullptr || latest_->first != symbol) {
    auto found = edits_.find(symbol);
    if (found == edits_.end()) {
      found = edits_.emplace(symbol, Edits{Rows(layout_.columns.size()), {}}).first;
    }
    latest_ = &*found;
  }
  return latest_->second;
}

void Batch::add(TupleTableSlot* slot) {
  const auto [symbol, day] = layout_.key_of(slot);
  Rows& rows = edits_of(symbol).added;
  layout_.append(slot, day, rows);
  bytes_in_memory_ += rows.words(0).size_bytes();
}

void Batch::remove(const std::string& symbol, Day day) {
  edits_of(symbol);
  removed_.add(symbol, day);
}

void Batch::spill() {
  for (auto& [symbol, edits] : edits_) {
    if (edits.added.empty()) continue;
    edits.spilled.push_back(spill_.write(edits.added.words()));
    edits.added = Rows(layout_.columns.size());
  }
  bytes_in_memory_ = 0;
}

Changes Batch::collect(const std::string& symbol) const {
  const Edits& edits = edits_.at(symbol);
  Changes changes{removed_.days_of(symbol), Rows(layout_.columns.size())};
  for (const Spill::Extent& extent : edits.spilled) changes.added.append(spill_.read(extent));
  changes.added.append(edits.added.words());
  return changes;
}

void Batch::write() const {
  if (edits_.empty()) return;
  // In the order that scans take, so that they read the file from start to end.
  std::vector<Symbol> symbols;
  for (const auto& [name, edits] : edits_) symbols.push_back({name, 0});
  std::ranges::sort(symbols, {}, &Symbol::name);

  const postgres::OpenRelation table(table_, RowExclusiveLock);
  Store store(table, RowExclusiveLock);
  const std::optional<SnapshotData> ours = transaction_snapshot();
  // New symbols go first, so that they share a few pages, which every scan starts by reading.
  for (Symbol& symbol : symbols) {
    if (ours && !sees_latest_entries(store, symbol.name, *ours)) throw_conflict();
    symbol.id = find_or_add_symbol(store, symbol.name, command_);
  }
  std::vector<std::string_view> emptied;
  for (const Symbol& symbol : symbols) {
    if (!rewrite_symbol(table, store, layout_, symbol, collect(symbol.name), command_)) {
      emptied.emplace_back(symbol.name);
    }
  }
  for (const std::string_view name : emptied) remove_symbol(store, name, command_);
}

}  // namespace mimsy::fastarray
