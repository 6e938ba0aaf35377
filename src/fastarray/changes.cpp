// Applies one symbol's changes: to its patch while that stays small, and otherwise by replacing
// runs.
#include "mimsy/fastarray/changes.h"

#include <algorithm>

#include "mimsy/fastarray/run_columns.h"
#include "mimsy/pg/privileges.h"

namespace mimsy::fastarray {
namespace {

// Appended rows absorb the run before them if it is short, or at most kGrowth times their number.
// So a symbol has few runs, and a row is rewritten a bounded number of times.
constexpr size_t kShortRun = 256;
constexpr size_t kGrowth = 4;

// Neighbouring runs that are replaced together, and the days whose changes go into the new runs.
struct Replacement {
  DayRange range;
  std::vector<Run> runs;
};

class Rewriter {
 public:
  Rewriter(const Writing& writing, const Changes& changes)
      : writing_(writing),
        store_(writing.store),
        id_(writing.id),
        changes_(changes),
        capacity_(packing::run_capacity(writing.layout.columns.size())),
        added_(changes.added.day_set()),
        touched_(added_ | changes.removed) {}

  bool run() {
    const std::vector<Replacement> replacements = plan_replacements();
    DayRange affected = touched_.range();
    if (!replacements.front().runs.empty()) {
      affected.first = std::min(affected.first, replacements.front().runs.front().days().first());
    }
    check_snapshot(writing_, affected);

    bool wrote = false;
    for (const Replacement& replacement : replacements) {
      // With no old runs to merge, the new runs are packed straight from the added rows.
      const Rows merged = replacement.runs.empty() ? Rows() : merge(replacement);
      for (const Run& run : replacement.runs) remove_run(store_, run, writing_.command);
      wrote |=
          replacement.runs.empty()
              ? write(changes_.added, added_.count_before(replacement.range.first), added_.size())
              : write(merged, 0, merged.size());
    }
    if (wrote || run_before(store_, id_, kLastDay + 1, SnapshotSelf)) return true;
    check_snapshot(writing_, {});
    return false;
  }

 private:
  // A change belongs to the first run that ends on or after its day, or else to the tail.
  std::vector<Replacement> plan_replacements() {
    std::vector<Run> runs = find_runs(store_, id_, touched_.range(), SnapshotSelf);
    if (!runs.empty() && runs.back().is_patch()) runs.pop_back();
    std::optional<Replacement> tail;
    if (runs.empty() || runs.back().last_day < touched_.last()) tail = plan_tail();

    std::vector<Replacement> replacements;
    Day first = kFirstDay;
    for (Run& run : runs) {
      const DayRange range{std::exchange(first, run.last_day + 1), run.last_day};
      if (tail && range.last >= tail->range.first) break;
      if (touched_.between(range).empty()) continue;
      replacements.push_back({range, {}});
      replacements.back().runs.push_back(std::move(run));
    }
    if (tail) replacements.push_back(std::move(*tail));
    return replacements;
  }

  Replacement plan_tail() {
    Replacement tail;
    std::optional<Run> previous = run_before(store_, id_, kLastDay + 1, SnapshotSelf);
    size_t rows = added_.size() - (previous ? added_.count_before(previous->last_day + 1) : 0);
    while (previous && absorbs(rows, *previous)) {
      rows += previous->size();
      tail.runs.insert(tail.runs.begin(), std::move(*previous));
      previous = run_before(store_, id_, tail.runs.front().days().first(), SnapshotSelf);
    }
    if (previous) tail.range.first = previous->last_day + 1;
    return tail;
  }

  bool absorbs(size_t rows, const Run& previous) const {
    if (touched_.last() - previous.days().first() >= packing::kLongestRunSpan) return false;
    return previous.size() + rows <= capacity_ &&
           previous.size() <= std::max(kShortRun, kGrowth * rows);
  }

  Rows merge(const Replacement& replacement) {
    const Rows& added = changes_.added;
    size_t next = added_.count_before(replacement.range.first);
    const size_t end = added_.count_before(replacement.range.last + 1);
    Rows result(writing_.layout.columns.size());
    for (const Run& run : replacement.runs) {
      const Rows old = read_rows(store_, writing_.layout, run, 0, run.size());
      for (size_t row = 0; row < run.size(); ++row) {
        const Day day = old.day(row);
        while (next < end && added.day(next) < day) result.append(added.words(next++));
        if (!changes_.removed.contains(day)) result.append(old.words(row));
      }
    }
    while (next < end) result.append(added.words(next++));
    return result;
  }

  // Writes rows [first, stop) as runs of even size, which leaves each some room for later rows.
  bool write(const Rows& rows, size_t first, size_t stop) {
    const std::vector<CellType> types = writing_.layout.cell_types();
    for (size_t begin = first, end = 0; begin < stop; begin = end) {
      postgres::check_for_interrupts();
      const size_t left = stop - begin;
      const size_t runs = (left + capacity_ - 1) / capacity_;
      end = begin + (left + runs - 1) / runs;
      while (rows.day(end - 1) - rows.day(begin) >= packing::kLongestRunSpan) --end;
      add_run(store_, id_, rows.day(end - 1),
              packing::pack_run(writing_.symbol, types, rows, begin, end), writing_.command);
    }
    return first < stop;
  }

  const Writing& writing_;
  Store& store_;
  SymbolId id_;
  const Changes& changes_;
  size_t capacity_;
  Days added_;
  Days touched_;
};

}  // namespace

bool rewrite_runs(const Writing& writing, const Changes& changes) {
  return Rewriter(writing, changes).run();
}

void check_snapshot(const Writing& writing, DayRange range) {
  std::optional<SnapshotData> ours = transaction_snapshot();
  if (ours && !std::ranges::equal(find_runs(writing.store, writing.id, range, &*ours),
                                  find_runs(writing.store, writing.id, range, SnapshotSelf),
                                  same_place, &Run::place, &Run::place)) {
    throw_conflict();
  }
}

std::optional<SnapshotData> transaction_snapshot() {
  if (!IsolationUsesXactSnapshot()) return {};
  SnapshotData snapshot = *postgres::call([] { return GetTransactionSnapshot(); });
  snapshot.curcid = InvalidCommandId;
  return snapshot;
}

void throw_conflict() {
  throw Error(sqlstate::kConflict, "could not serialize access due to concurrent update")
      .with_hint("Retry the transaction.");
}

namespace {

// The limit varies by symbol, so that daily appends do not fill every patch on the same day.
size_t most_patched_days(SymbolId symbol) { return 32 + symbol % 32; }

// A patch takes under half a page, so that its next version fits on the same page.
constexpr size_t kMostPatchBytes = kPieceBytes * 2 / 5;

[[noreturn]] void throw_duplicate(const Writing& writing, Day day) {
  Relation table = writing.table;
  const Layout& layout = writing.layout;
  // ALTER TABLE rewrites into a table with a made-up name, so the message names the original.
  const Oid named =
      table->rd_rel->relrewrite != InvalidOid ? table->rd_rel->relrewrite : table->rd_id;
  Error error(sqlstate::kDuplicateKey, "duplicate key value in fastarray table \"{}\"",
              postgres::call([&] { return get_rel_name(named); }));
  if (postgres::may_read(table->rd_id, layout.symbol) &&
      postgres::may_read(table->rd_id, layout.date) && !postgres::has_row_security(table->rd_id)) {
    error.detail = fmt::format(
        "Key ({}, {})=({}, {}) already exists.", postgres::column_name(table, layout.symbol),
        postgres::column_name(table, layout.date), writing.symbol, format_day(day));
  }
  throw std::move(error);
}

// Combines the patch and the later `changes` into one set of changes to the plain runs.
Changes after_patch(const Writing& writing, const Run& patch, const Changes& changes) {
  const Rows old = read_rows(writing.store, writing.layout, patch, 0, patch.size());
  Rows added(writing.layout.columns.size());
  for (size_t row = 0; row < patch.size(); ++row) {
    if (!changes.removed.contains(old.day(row))) added.append(old.words(row));
  }
  added.append(changes.added.words());
  if (const std::optional<Day> day = added.sort_by_day()) throw_duplicate(writing, *day);
  return {changes.removed | patch.days() | Days::of(patch.header.removed), std::move(added)};
}

// Packs the new patch. Gives nothing if it would be too large, or might hide the symbol's last row.
std::optional<packing::PackedRun> pack_patch(const Writing& writing, const Changes& changes,
                                             std::span<const Run> runs,
                                             const std::optional<Run>& old) {
  const Rows& rows = changes.added;
  if (rows.size() > most_patched_days(writing.id)) return {};
  Days stored;
  for (const Run& run : runs) stored = stored | run.days();
  const Days days = rows.day_set();
  const Days removed =
      ((changes.removed & stored) | (old ? Days::of(old->header.removed) : Days())) - days;
  if (rows.size() + removed.size() > most_patched_days(writing.id) ||
      (rows.empty() ? (stored - removed).empty()
                    : days.last() - days.first() >= packing::kLongestRunSpan)) {
    return {};
  }
  packing::PackedRun patch = packing::pack_run(writing.symbol, writing.layout.cell_types(), rows, 0,
                                               rows.size(), removed.list());
  return patch.bytes.size() <= kMostPatchBytes ? std::optional(std::move(patch)) : std::nullopt;
}

}  // namespace

bool apply_changes(const Writing& writing, Changes changes) {
  if (const std::optional<Day> day = changes.added.sort_by_day()) throw_duplicate(writing, *day);
  if (writing.is_new) return rewrite_runs(writing, changes);

  const Days added = changes.added.day_set();
  const Days touched = added | changes.removed;
  const DayRange range = touched.range();
  check_snapshot(writing, range);
  std::vector<Run> runs = find_runs(writing.store, writing.id, range, SnapshotSelf);
  std::optional<Run> old_patch;
  if (!runs.empty() && runs.back().is_patch()) {
    old_patch = std::move(runs.back());
    runs.pop_back();
    changes = after_patch(writing, *old_patch, changes);
  }
  for (const Run& run : runs) {
    const Days twice = (run.days() & added) - changes.removed;
    if (!twice.empty()) throw_duplicate(writing, twice.first());
  }

  if (const auto patch = pack_patch(writing, changes, runs, old_patch)) {
    put_patch(writing.store, writing.id, old_patch, *patch, writing.command);
    return true;
  }
  const bool has_rows = rewrite_runs(writing, changes);
  if (!old_patch) return has_rows;
  if (has_rows && touched.size() <= most_patched_days(writing.id)) {
    // More small changes are likely, so an empty patch is left to hold the place on its page.
    put_patch(writing.store, writing.id, old_patch,
              packing::pack_run(writing.symbol, {}, Rows(), 0, 0), writing.command);
  } else {
    remove_run(writing.store, *old_patch, writing.command);
  }
  return has_rows;
}

}  // namespace mimsy::fastarray
