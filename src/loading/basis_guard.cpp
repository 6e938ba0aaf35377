// Reads the table that is being loaded, and keeps a load from mixing two share bases in one stock.
#include "mimsy/loading/basis_guard.h"

#include "mimsy/loading/storing.h"
#include "mimsy/market/seams.h"
#include "mimsy/market/source.h"

namespace mimsy::postgres {

BasisGuard::BasisGuard(Relation table, const feed::Part& part, const StoredColumns& columns)
    : table_(table), columns_(columns), layout_(RelationGetDescr(table)) {
  for (const TargetColumn& stored : columns.columns()) {
    const std::string name = lower(stored.name);
    if (usual_scaling(name).follows == Scaling::kClose && !part.find(name))
      absent_.push_back(stored.name);
  }
}

BasisGuard::Decision BasisGuard::check(const feed::Stock& stock, const Series& stored,
                                       const Series& loaded, const Splits& splits) {
  const std::optional<BasisChange> change = find_basis_change(stored, loaded, splits);
  if (!change) return {};

  const std::string cause = fmt::format(
      "{} has another share basis, as after a split: on {} its close is {:.4g} times that of the "
      "stored prices",
      stock.symbol, format_day(change->day), change->ratio);
  if (change->leaves_old_basis) return {cause + "; load its whole history, or first purge it", {}};
  const DayRange restated{stock.rows.day(0), change->until};
  for (const std::string& name : absent_) {
    if (columns_.read(name, restated).between(restated).days.empty()) continue;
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
  return {"", true, stranded};
}

int64_t BasisGuard::delete_stranded_rows() {
  return delete_rows(table_, layout_.symbol, layout_.date, stranded_);
}

}  // namespace mimsy::postgres
