// Applies one symbol's changes, by replacing the runs that they touch.
#include "mimsy/fastarray/rewrite.h"

#include <algorithm>

namespace mimsy::fastarray {
namespace {

// Appends rewrite a short last run. Once it has kShortRun rows it swallows earlier runs of up to
// kGrowth times its size, so a symbol has few runs and a row is rewritten a bounded number of
// times.
constexpr size_t kShortRun = 64;
constexpr size_t kGrowth = 16;

// Neighbouring runs, and the stretch of days whose changes go into their replacement.
struct Group {
  DayRange range;
  std::vector<Run> runs;
};

class Rewriter {
 public:
  Rewriter(Relation table, Store& store, const Layout& layout, const Symbol& symbol,
           Changes changes, CommandId command)
      : table_(table),
        store_(store),
        layout_(layout),
        symbol_(symbol.name),
        id_(symbol.id),
        changes_(std::move(changes)),
        command_(command),
        capacity_(packing::run_capacity(layout.columns.size())) {
    changes_.added.sort_by_day();
    const std::vector<Day> days = changes_.added.days(0, changes_.added.size());
    if (const auto twice = std::ranges::adjacent_find(days); twice != days.end()) {
      throw_duplicate(*twice);
    }
    added_ = Days::of(days);
    touched_ = added_ | changes_.removed;
  }

  bool run() {
    const std::vector<Group> groups = plan_groups();
    DayRange affected{touched_.first(), touched_.last()};
    if (!groups.front().runs.empty()) {
      affected.first = std::min(affected.first, groups.front().runs.front().days().first());
    }
    check_snapshot(affected);

    bool wrote = false;
    for (const Group& group : groups) {
      const Rows rows = merge(group);
      for (const Run& run : group.runs) remove_run(store_, run, command_);
      write(rows);
      wrote = wrote || !rows.empty();
    }
    if (wrote || run_before(store_, id_, kLastDay + 1, SnapshotSelf)) return true;
    check_snapshot({});
    return false;
  }

 private:
  // A change belongs to the first run that ends on or after its day, or else to the tail.
  std::vector<Group> plan_groups() {
    std::vector<Run> runs =
        find_runs(store_, id_, {touched_.first(), touched_.last()}, SnapshotSelf);
    std::optional<Group> tail;
    if (runs.empty() || runs.back().last_day < touched_.last()) tail = plan_tail();

    std::vector<Group> groups;
    Day first = kFirstDay;
    for (Run& run : runs) {
      const DayRange range{std::exchange(first, run.last_day + 1), run.last_day};
      if (tail && range.last >= tail->range.first) break;
      if (touched_.between(range).empty()) continue;
      groups.push_back({range, {}});
      groups.back().runs.push_back(std::move(run));
    }
    if (tail) groups.push_back(std::move(*tail));
    return groups;
  }

  Group plan_tail() {
    Group tail;
    std::optional<Run> previous = run_before(store_, id_, kLastDay + 1, SnapshotSelf);
    size_t rows = added_.size() - (previous ? added_.count_before(previous->last_day + 1) : 0);
    while (previous && swallows(rows, *previous)) {
      rows += previous->size();
      tail.runs.insert(tail.runs.begin(), std::move(*previous));
      previous = run_before(store_, id_, tail.runs.front().days().first(), SnapshotSelf);
    }
    if (previous) tail.range.first = previous->last_day + 1;
    return tail;
  }

  bool swallows(size_t rows, const Run& previous) const {
    if (touched_.last() - previous.days().first() >= packing::kLongestRunSpan) return false;
    return previous.size() < kShortRun || (rows >= kShortRun && previous.size() <= kGrowth * rows &&
                                           previous.size() + rows <= capacity_);
  }

  void check_snapshot(DayRange range) {
    std::optional<SnapshotData> ours = transaction_snapshot();
    if (ours && !std::ranges::equal(find_runs(store_, id_, range, &*ours),
                                    find_runs(store_, id_, range, SnapshotSelf), same_place,
                                    &Run::place, &Run::place)) {
      throw_conflict();
    }
  }

  Rows merge(const Group& group) {
    const Rows& added = changes_.added;
    size_t next = added_.count_before(group.range.first);
    const size_t end = added_.count_before(group.range.last + 1);
    Rows result(layout_.columns.size());
    for (const Run& run : group.runs) {
      const Rows old = read_rows(store_, layout_, run, 0, run.size());
      for (size_t row = 0; row < run.size(); ++row) {
        const Day day = old.day(row);
        while (next < end && added.day(next) < day) result.append(added.words(next++));
        if (changes_.removed.contains(day)) continue;
        if (next < end && added.day(next) == day) throw_duplicate(day);
        result.append(old.words(row));
      }
    }
    while (next < end) result.append(added.words(next++));
    return result;
  }

  // In runs of even size, which leaves room for later rows.
  void write(const Rows& rows) {
    const std::vector<CellType> types = layout_.cell_types();
    for (size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
      postgres::check_for_interrupts();
      const size_t left = rows.size() - begin;
      const size_t runs = (left + capacity_ - 1) / capacity_;
      end = begin + (left + runs - 1) / runs;
      while (rows.day(end - 1) - rows.day(begin) >= packing::kLongestRunSpan) --end;
      add_run(store_, id_, rows.day(end - 1), packing::pack_run(symbol_, types, rows, begin, end),
              command_);
    }
  }

  [[noreturn]] void throw_duplicate(Day day) const {
    throw Error(sqlstate::kDuplicateKey, "duplicate key value in fastarray table \"{}\"",
                postgres::name_of(table_))
        .with_detail(fmt::format(
            "Key ({}, {})=({}, {}) already exists.", postgres::column_name(table_, layout_.symbol),
            postgres::column_name(table_, layout_.date), symbol_, format_day(day)));
  }

  Relation table_;
  Store& store_;
  const Layout& layout_;
  std::string_view symbol_;
  SymbolId id_;
  Changes changes_;
  CommandId command_;
  size_t capacity_;
  Days added_;
  Days touched_;
};

}  // namespace

bool rewrite_symbol(Relation table, Store& store, const Layout& layout, const Symbol& symbol,
                    Changes changes, CommandId command) {
  return Rewriter(table, store, layout, symbol, std::move(changes), command).run();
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

}  // namespace mimsy::fastarray
