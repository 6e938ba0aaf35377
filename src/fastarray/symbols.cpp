// A table's dictionary of symbols.
#include "mimsy/fastarray/symbols.h"

#include <algorithm>

#include "mimsy/text.h"

namespace mimsy::fastarray {
namespace {

constexpr uint32_t kDictionary = 0;

struct Entry {
  SymbolId id;
  std::optional<std::string> name;  // nothing for a vacancy
  ItemPointerData place;
};

std::optional<Entry> read_entry(int32_t key, ItemPointerData place,
                                const std::optional<Piece>& piece) {
  if (!piece) return {};
  if (piece->key != PieceKey{kDictionary, key} || packing::checksum(piece->bytes) != piece->stamp) {
    packing::throw_corrupt("a symbol fails its checksum");
  }
  Entry entry{static_cast<SymbolId>(key), {}, place};
  packing::ByteReader in(piece->bytes);
  if (in.number<uint8_t>() != 0) entry.name = in.text(in.rest().size());
  return entry;
}

void write_entry(Store& store, SymbolId id, std::optional<std::string_view> name,
                 CommandId command) {
  packing::Bytes bytes;
  packing::append_number<uint8_t>(bytes, name ? 1 : 0);
  if (name) packing::append_bytes(bytes, std::as_bytes(std::span(*name)));
  store.insert_apart({kDictionary, static_cast<int32_t>(id)}, packing::checksum(bytes), bytes,
                     command);
}

// The probe sequence of `name`: the entries from likely_id(name) up to the first unused id, or if
// `stop` is set, up to the name's own entry.
std::vector<Entry> probe_sequence(Store& store, std::string_view name, Snapshot snapshot,
                                  bool stop = false) {
  std::vector<Entry> found;
  for (auto id = static_cast<int32_t>(likely_id(name));; ++id) {
    PieceScan scan(store, kDictionary, id, id, snapshot);
    std::optional<Entry> entry;
    while (!entry && scan.next()) entry = read_entry(scan.key(), scan.place(), scan.fetch());
    if (!entry) return found;
    if (found.emplace_back(std::move(*entry)).name == name && stop) return found;
  }
}

// Most tickers fit in eight bytes, and sorting those as numbers is several times quicker.
std::vector<Symbol> sorted_by_name(std::vector<Symbol> symbols) {
  std::vector<std::pair<uint64_t, Symbol*>> order;
  order.reserve(symbols.size());
  for (Symbol& symbol : symbols) {
    uint64_t start = 0;
    symbol.name.copy(reinterpret_cast<char*>(&start), sizeof start);
    order.emplace_back(__builtin_bswap64(start), &symbol);
  }
  std::ranges::sort(order, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second->name < b.second->name;
  });
  std::vector<Symbol> sorted;
  sorted.reserve(symbols.size());
  for (const auto& [start, symbol] : order) sorted.push_back(std::move(*symbol));
  return sorted;
}

}  // namespace

SymbolId likely_id(std::string_view name) {
  const std::string folded = lower(name);
  // An id is never 0, which is the dictionary's owner number, and leaves room above for collisions.
  return 1 + packing::checksum(std::as_bytes(std::span(folded))) % (SymbolId{1} << 30);
}

std::optional<SymbolId> find_symbol(Store& store, std::string_view name, Snapshot snapshot) {
  for (const Entry& entry : probe_sequence(store, name, snapshot, true)) {
    if (entry.name == name) return entry.id;
  }
  return {};
}

std::vector<std::string> find_spellings(Store& store, std::string_view name, Snapshot snapshot) {
  std::vector<std::string> spellings;
  for (Entry& entry : probe_sequence(store, name, snapshot)) {
    if (entry.name && same_word(*entry.name, name)) spellings.push_back(std::move(*entry.name));
  }
  return spellings;
}

std::vector<Symbol> list_symbols(Store& store, Snapshot snapshot) {
  std::vector<Symbol> symbols;
  for (const auto& [key, place] : store.entries(kDictionary, snapshot)) {
    postgres::check_for_interrupts();
    std::optional<Entry> entry = read_entry(key.key, place, store.follow(place, snapshot));
    if (entry && entry->name) symbols.push_back({std::move(*entry->name), entry->id});
  }
  return sorted_by_name(std::move(symbols));
}

bool sees_latest_entries(Store& store, std::string_view name, SnapshotData snapshot) {
  return std::ranges::equal(probe_sequence(store, name, &snapshot),
                            probe_sequence(store, name, SnapshotSelf), same_place, &Entry::place,
                            &Entry::place);
}

SymbolId add_symbol(Store& store, std::string_view name, CommandId command) {
  const SymbolId id = likely_id(name) + probe_sequence(store, name, SnapshotSelf).size();
  write_entry(store, id, name, command);
  return id;
}

void remove_symbol(Store& store, std::string_view name, CommandId command) {
  const std::vector<Entry> entries = probe_sequence(store, name, SnapshotSelf);
  const auto entry = std::ranges::find_if(entries, [&](const Entry& e) { return e.name == name; });
  store.remove(entry->place, command);
  if (entry + 1 != entries.end()) write_entry(store, entry->id, {}, command);
}

}  // namespace mimsy::fastarray
