// Finds symbols' runs, and keeps them between statements.
#include "mimsy/fastarray/directory.h"

#include <map>

#include "mimsy/memory.h"
#include "mimsy/pg/snapshots.h"

namespace mimsy::fastarray {

struct Directory {
  std::optional<postgres::SnapshotMark> mark;  // nothing unless it is kept
  BlockNumber pages;
  std::vector<Symbol> symbols;
  std::vector<Runs> runs = std::vector<Runs>(symbols.size());  // null until they have been read
};

namespace {

// How many symbols' pages are worth waiting for at once.
constexpr size_t kLookAhead = 32;
// Its index entries would take more than about 16 MB.
constexpr BlockNumber kMostPagesToList = 800'000;
// For its header and one column.
constexpr size_t kUsualPagesForStock = 3;

// The directories that are kept, all for one mark. It is never destroyed, since at exit the pool
// that its days came from may be gone.
struct Kept {
  // Counts what has been allocated since the thread had `before` bytes, if there is room for it.
  bool admit(int64_t before) {
    const size_t total = bytes + std::max<int64_t>(thread_memory.bytes - before, 0);
    if (!thread_memory.is_counted || total > memory_account.limit() / 6) return false;
    bytes = total;
    return true;
  }

  std::optional<postgres::SnapshotMark> mark;
  // By store and file, since tables in two tablespaces can have files with one number.
  std::map<std::pair<Oid, Oid>, std::shared_ptr<Directory>> by_file = {};
  size_t bytes = 0;
}& kept = *new Kept();

std::shared_ptr<Directory> directory_of(Store& store, Snapshot snapshot) {
  const std::pair file(store.id(), store.shared_file());
  const auto mark = file.second == InvalidOid ? std::nullopt : postgres::mark_of(snapshot);
  if (mark && mark != kept.mark) kept = {mark};
  const BlockNumber pages = store.pages();
  const auto found = mark ? kept.by_file.find(file) : kept.by_file.end();
  // A vacuum may have cut off pages that the entries of dead pieces point to.
  if (found != kept.by_file.end() && found->second->pages <= pages) return found->second;

  const int64_t before = thread_memory.bytes;
  auto made = std::make_shared<Directory>(Directory{{}, pages, list_symbols(store, snapshot)});
  if (mark && kept.admit(before)) {
    made->mark = mark;
    kept.by_file[file] = made;
  }
  return made;
}

}  // namespace

std::vector<std::string> RunFinder::symbols(Store& store, Snapshot snapshot) {
  if (directory_ == nullptr) directory_ = directory_of(store, snapshot);
  std::vector<std::string> names(directory_->symbols.size());
  std::ranges::transform(directory_->symbols, names.begin(), &Symbol::name);
  return names;
}

std::optional<size_t> RunFinder::index_of(std::string_view symbol) const {
  if (directory_ == nullptr) return {};
  const std::vector<Symbol>& symbols = directory_->symbols;
  // A query reads a stock's properties one after another, and then the next stock's.
  for (const size_t likely : {next_ - 1, next_}) {
    if (likely < symbols.size() && symbols[likely].name == symbol) return likely;
  }
  const auto found = std::ranges::lower_bound(symbols, symbol, {}, &Symbol::name);
  if (found == symbols.end() || found->name != symbol) return {};
  return found - symbols.begin();
}

const Runs* RunFinder::known(size_t index) const {
  if (directory_ == nullptr || index >= directory_->runs.size()) return nullptr;
  if (directory_->runs[index] != nullptr) return &directory_->runs[index];
  return index - first_ < window_.size() ? &window_[index - first_] : nullptr;
}

void RunFinder::read_index(Store& store, Snapshot snapshot) {
  entries_ = directory_->pages <= kMostPagesToList ? store.entries(UINT32_MAX, snapshot)
                                                   : std::vector<IndexEntry>();
  for (const Symbol& symbol : directory_->symbols) {
    const auto is_before = [&](const IndexEntry& entry) { return entry.key.owner < symbol.id; };
    const auto is_past = [&](const IndexEntry& entry) { return entry.key.owner > symbol.id; };
    const auto begin = std::ranges::partition_point(*entries_, is_before);
    entries_by_symbol_.emplace_back(begin, std::find_if(begin, entries_->end(), is_past));
  }
}

void RunFinder::fill_window(Store& store, size_t first, size_t count, Snapshot snapshot) {
  if (!entries_) read_index(store, snapshot);
  Directory& directory = *directory_;
  count = std::min(count, directory.symbols.size() - first);
  window_.clear();
  first_ = first;
  const int64_t before = thread_memory.bytes;
  prefetch_headers(store, std::span(entries_by_symbol_).subspan(first, count));
  for (size_t i = first; i < first + count; ++i) {
    window_.push_back(std::make_shared<const std::vector<Run>>(
        entries_->empty() ? find_runs(store, directory.symbols[i].id, {}, snapshot)
                          : runs_from(store, entries_by_symbol_[i], snapshot)));
  }
  if (directory.mark && directory.mark == kept.mark && postgres::mark_of(snapshot) == kept.mark &&
      kept.admit(before)) {
    for (size_t i = 0; i < count; ++i) {
      if (directory.runs[first + i] == nullptr) directory.runs[first + i] = window_[i];
    }
  }
}

const Runs& RunFinder::find(Store& store, std::string_view symbol, Snapshot snapshot) {
  const std::optional<size_t> index = index_of(symbol);
  if (!index) {
    if (unlisted_ == nullptr || unlisted_->empty() || unlisted_->front().header.symbol != symbol)
      unlisted_ = std::make_shared<const std::vector<Run>>(find_runs(store, symbol, {}, snapshot));
    return unlisted_;
  }
  store.begin_bulk_read(
      std::min<size_t>(kUsualPagesForStock * directory_->symbols.size(), directory_->pages));
  if (known(*index) == nullptr) {
    // A scan may skip a few stocks.
    fill_window(store, *index, *index - next_ < 4 ? kLookAhead : 1, snapshot);
  }
  next_ = *index + 1;
  return *known(*index);
}

void RunFinder::prefetch_next(Store& store, size_t column, DayRange range) const {
  const Runs* next = known(next_);
  if (next == nullptr) return;
  for (const Run& run : **next) {
    if (run.size() != 0 && run.last_day >= range.first && run.days().first() <= range.last) {
      prefetch_column(store, run, column);
    }
  }
}

}  // namespace mimsy::fastarray
