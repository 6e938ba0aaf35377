// Applies one symbol's changes.
#include "mimsy/fastarray/changes.h"

#include "mimsy/pg/privileges.h"

namespace mimsy::fastarray {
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
  const DayRange range{touched.first(), touched.last()};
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
