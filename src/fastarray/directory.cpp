// Finds symbols' runs, and keeps them between statements.
#include "mimsy/fastarray/directory.h"

#include <map>

#include "mimsy/fastarray/version.h"

namespace mimsy::fastarray {

struct Directory {
  struct Entry {
    SymbolId id;
    Runs runs = nullptr;     // null until they have been read
    Runs earlier = nullptr;  // until then, those of an earlier version
  };

  Directory(const Store& store, std::optional<uint64_t> of_version, std::vector<Symbol> symbols)
      : file(store.file()),
        pages(store.pages()),
        version(of_version),
        bytes(symbols.size() * (sizeof(std::string) + sizeof(Entry))) {
    names.reserve(symbols.size());
    entries.reserve(symbols.size());
    for (Symbol& symbol : symbols) {
      names.push_back(std::move(symbol.name));
      entries.push_back({symbol.id});
    }
  }

  Oid file;
  BlockNumber pages;
  std::optional<uint64_t> version;
  std::vector<std::string> names;
  std::vector<Entry> entries;
  KeptBytes bytes;
};

namespace {

// How many symbols' pages are worth waiting for at once.
constexpr size_t kLookAhead = 32;
// Its index entries would take more than about 16 MB.
constexpr BlockNumber kMostPagesToList = 800'000;
// For its header and one column.
constexpr size_t kUsualPagesForStock = 3;

// By store. It is never destroyed, since at exit the pool that its days came from may be gone.
auto& kept = *new std::map<Oid, std::shared_ptr<Directory>>();

// Makes room, if need be, by dropping the directories that no statement is using.
bool has_room_to_keep() {
  if (!KeptBytes::has_room() && thread_memory.is_counted)
    std::erase_if(kept, [](const auto& entry) { return entry.second.use_count() == 1; });
  return KeptBytes::has_room();
}

bool is_current(const Directory& directory, Store& store, std::optional<uint64_t> version) {
  // A vacuum may have cut off pages that the entries of dead pieces point to.
  return version && directory.version == version && directory.file == store.file() &&
         directory.pages <= store.pages();
}

void hand_down(const Directory& old, Directory& made) {
  for (size_t i = 0, next = 0; i < old.names.size(); ++i) {
    while (next < made.names.size() && made.names[next] < old.names[i]) ++next;
    if (next == made.names.size() || made.names[next] != old.names[i]) continue;
    const auto& [id, runs, earlier] = old.entries[i];
    made.entries[next].earlier = runs != nullptr ? runs : earlier;
  }
}

std::shared_ptr<Directory> directory_of(Store& store, Snapshot snapshot) {
  const std::optional<uint64_t> version = version_of(store, snapshot);
  const auto found = kept.find(store.id());
  if (found != kept.end() && is_current(*found->second, store, version)) return found->second;
  auto made = std::make_shared<Directory>(store, version, list_symbols(store, snapshot));
  if (found != kept.end()) {
    if (found->second->file == made->file) hand_down(*found->second, *made);
    kept.erase(found);
  }
  if (has_room_to_keep()) kept[store.id()] = made;
  return made;
}

// Most runs outlast a write. What was learnt of one holds for any run that has its stamp.
void inherit(const Run& run, const SymbolRuns& earlier) {
  const auto same = std::ranges::find(earlier.runs, run.stamp, &Run::stamp);
  if (same == earlier.runs.end()) return;
  run.stretches.add_all(same->stretches);
  for (size_t i = 1; i < std::min(run.entries.size(), same->entries.size()); ++i) {
    if (same_place(run.entries[i].place, same->entries[i].place) &&
        same->entries[i].whereabouts.is_known())
      run.entries[i].whereabouts.take_from(same->entries[i].whereabouts);
  }
}

std::span<const IndexEntry> entries_of(std::span<const IndexEntry> all, SymbolId symbol) {
  const auto is_before = [&](const IndexEntry& entry) { return entry.key.owner < symbol; };
  const auto is_past = [&](const IndexEntry& entry) { return entry.key.owner > symbol; };
  const auto begin = std::ranges::partition_point(all, is_before);
  return {begin, std::find_if(begin, all.end(), is_past)};
}

// The names are in byte order, so those that start alike are together. Each letter narrows every
// range that is left to the names that go on with it, in either case.
std::vector<std::string> spellings_among(std::span<const std::string> names,
                                         std::string_view name) {
  using Range = std::span<const std::string>;
  PooledVector<Range> ranges{names};
  PooledVector<Range> narrower;
  for (size_t i = 0; i < name.size() && !ranges.empty(); ++i) {
    const auto byte_of = [i](const std::string& other) {
      return i < other.size() ? static_cast<unsigned char>(other[i]) : -1;
    };
    const auto add = [&](Range range, unsigned char byte) {
      const Range found(std::ranges::lower_bound(range, int{byte}, {}, byte_of),
                        std::ranges::upper_bound(range, int{byte}, {}, byte_of));
      if (!found.empty()) narrower.push_back(found);
    };
    const auto byte = static_cast<unsigned char>(name[i]);
    for (const Range range : ranges) {
      add(range, pg_ascii_toupper(byte));
      if (pg_ascii_tolower(byte) != pg_ascii_toupper(byte)) add(range, pg_ascii_tolower(byte));
    }
    ranges.swap(narrower);
    narrower.clear();
  }
  std::vector<std::string> spellings;
  for (const Range range : ranges) {
    if (!range.empty() && range.front().size() == name.size()) spellings.push_back(range.front());
  }
  return spellings;
}

}  // namespace

// Each round follows the pointers that the last has brought in, for all the symbols at once.
void prefetch_runs(std::span<const Runs> symbols) {
  for (const Runs& symbol : symbols) prefetch_items(symbol.get(), 1);
  for (const Runs& symbol : symbols) {
    prefetch_items(symbol->runs.data(), symbol->runs.size());
    prefetch_items(symbol->segments.data(), 1);
    symbol->days.prefetch();
  }
  for (const Runs& symbol : symbols) {
    for (const Run& run : symbol->runs) {
      prefetch_items(run.entries.data(), std::min<size_t>(run.entries.size(), 8));
      prefetch_items(run.header.columns.data(), std::min<size_t>(run.header.columns.size(), 8));
      run.stretches.prefetch();
    }
  }
}

const std::vector<std::string>& RunFinder::symbols(Store& store, Snapshot snapshot) {
  if (directory_ == nullptr) directory_ = directory_of(store, snapshot);
  is_listed_ = true;
  return directory_->names;
}

// A query on named symbols makes no directory, but may use one that an earlier scan has left.
void RunFinder::adopt_kept_directory(Store& store, Snapshot snapshot) {
  if (directory_ != nullptr || std::exchange(has_sought_directory_, true)) return;
  const auto found = kept.find(store.id());
  if (found != kept.end() && is_current(*found->second, store, version_of(store, snapshot)))
    directory_ = found->second;
}

std::vector<std::string> RunFinder::spellings(Store& store, std::string_view name,
                                              Snapshot snapshot) {
  adopt_kept_directory(store, snapshot);
  return directory_ == nullptr ? find_spellings(store, name, snapshot)
                               : spellings_among(directory_->names, name);
}

std::optional<size_t> RunFinder::index_of(std::string_view symbol) const {
  if (directory_ == nullptr) return {};
  const std::vector<std::string>& names = directory_->names;
  // A query reads a stock's properties one after another, and then the next stock's.
  for (const size_t likely : {next_, next_ - 1}) {
    if (likely < names.size() && names[likely] == symbol) return likely;
  }
  const auto found = std::ranges::lower_bound(names, symbol);
  if (found == names.end() || *found != symbol) return {};
  return found - names.begin();
}

Runs RunFinder::known(size_t index) const {
  if (index >= directory_->entries.size()) return nullptr;
  // The directory's runs last as long as this does, and counting their owners would wait for
  // memory.
  if (const Runs& runs = directory_->entries[index].runs) return {Runs(), runs.get()};
  return index - first_ < window_.size() ? window_[index - first_] : nullptr;
}

const SymbolRuns* RunFinder::next() const { return is_listed_ ? known(next_).get() : nullptr; }

void RunFinder::prepare(Store& store) const {
  if (!is_listed_) return;
  store.begin_bulk_read(
      std::min<size_t>(kUsualPagesForStock * directory_->names.size(), directory_->pages));
}

void RunFinder::fill_window(Store& store, size_t first, size_t count, Snapshot snapshot) {
  if (!entries_) {
    store.find_buffers(kUsualPagesForStock * directory_->names.size());
    entries_ = directory_->pages <= kMostPagesToList ? store.entries(UINT32_MAX, snapshot)
                                                     : std::vector<IndexEntry>();
  }
  const std::span wanted = std::span(directory_->entries)
                               .subspan(first, std::min(count, directory_->names.size() - first));
  std::vector<std::span<const IndexEntry>> pieces;
  for (const Directory::Entry& entry : wanted) pieces.push_back(entries_of(*entries_, entry.id));
  window_.clear();
  first_ = first;
  prefetch_headers(store, pieces);
  // The caller's snapshot may have changed since the symbols were listed.
  const bool may_keep = directory_->version == version_of(store, snapshot);
  for (Directory::Entry& entry : wanted) {
    const Runs& found = window_.emplace_back(std::make_shared<const SymbolRuns>(
        entries_->empty() ? find_runs(store, entry.id, {}, snapshot)
                          : runs_from(store, pieces[window_.size()], snapshot)));
    if (const Runs earlier = std::exchange(entry.earlier, nullptr)) {
      for (const Run& run : found->runs) inherit(run, *earlier);
    }
    if (may_keep && entry.runs == nullptr && has_room_to_keep()) entry.runs = found;
  }
}

Runs RunFinder::find_at_hand(std::string_view symbol) {
  const std::optional<size_t> index = index_of(symbol);
  if (Runs runs = index ? known(*index) : nullptr) {
    next_ = *index + 1;
    return runs;
  }
  const bool is_last = unlisted_ != nullptr && !unlisted_->runs.empty() &&
                       unlisted_->runs.front().header.symbol == symbol;
  return is_last ? unlisted_ : nullptr;
}

Runs RunFinder::find(Store& store, std::string_view symbol, Snapshot snapshot) {
  adopt_kept_directory(store, snapshot);
  prepare(store);
  if (Runs runs = find_at_hand(symbol)) return runs;
  const std::optional<size_t> index = is_listed_ ? index_of(symbol) : std::nullopt;
  if (!index)
    return unlisted_ = std::make_shared<const SymbolRuns>(find_runs(store, symbol, {}, snapshot));
  // A scan may skip a few stocks.
  fill_window(store, *index, *index - next_ < 4 ? kLookAhead : 1, snapshot);
  next_ = *index + 1;
  return known(*index);
}

}  // namespace mimsy::fastarray
