// Keeps a load from mixing prices from before and after a vendor restated them.
#include "mimsy/postgres/loading/basis_guard.h"

#include "mimsy/postgres/loading/storing.h"
#include "mimsy/postgres/source.h"
#include "mimsy/series/share_basis.h"
#include "mimsy/text.h"

namespace mimsy::postgres {

BasisGuard::BasisGuard(Relation table, const feed::Part& part, const ActionLoader& actions)
    : table_(table),
      actions_(actions),
      layout_(RelationGetDescr(table)),
      file_close_(part.find("close")) {
  for (const TargetColumn& stored : target_columns(table)) {
    const std::string name = lower(stored.name);
    if (name == "close") stored_close_ = stored.column;
    if (usual_scaling(name).follows == Scaling::kClose && !part.find(name))
      absent_.push_back(stored);
  }
}

BasisGuard::Verdict BasisGuard::check(const feed::Stock& stock) {
  if (!file_close_) return {};
  fastarray::Store store(table_, RowExclusiveLock);
  const std::vector<fastarray::Run> runs = find_runs(store, stock.symbol, {}, SnapshotSelf);
  if (runs.empty()) return {};
  const auto read = [&](const fastarray::Column& column, DayRange range, size_t margin) {
    return read_series(store, runs, column, {range, margin}).series;
  };
  // Rows beside the file's may have no close.
  constexpr size_t kMargin = 100;
  const DayRange span = stock.rows.day_range();
  const Series stored = read(*stored_close_, span, kMargin);
  const Series loaded = series_in(stock.rows, *file_close_);
  const std::optional<BasisChange> change =
      find_basis_change(stored, loaded, actions_.splits_of(stock));
  if (!change) return {};

  const std::string cause = fmt::format(
      "{} has another share basis, as after a split: on {} its close is {:.4g} times that of the "
      "stored prices",
      stock.symbol, format_day(change->day), change->ratio);
  if (change->strands_stored) return {cause + "; load its whole history, or first purge it", {}};
  const DayRange restated{span.first, change->until};
  for (const auto& [name, column] : absent_) {
    if (read(column, restated, 0).days.empty()) continue;
    return {fmt::format("{}; load a file that also has {}, or first purge it", cause, name), {}};
  }
  const Days stranded = stored.days.between(restated) - stock.rows.day_set();
  if (stranded.size() > 1 + stored.days.between(restated).size() / 10) {
    return {
        fmt::format("{}, and it lacks {} of their days; load its whole history, or first purge it",
                    cause, stranded.size()),
        {}};
  }
  stranded.for_each([&](Day day) {
    stranded_.push_back({stock.symbol, "", format_day(day), format_day(day)});
  });
  notice(fmt::format("the history of {} is replaced by one in other shares", stock.symbol));
  return {"", Replacement{span, stored}};
}

int64_t BasisGuard::delete_stranded_rows() {
  return delete_rows(table_, layout_.symbol, layout_.date, stranded_);
}

}  // namespace mimsy::postgres
