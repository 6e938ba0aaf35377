// Keeps a load from mixing, in one stock, prices from before and after a vendor restated them.
#pragma once

#include "mimsy/fastarray/column_reader.h"
#include "mimsy/postgres/loading/action_loader.h"
#include "mimsy/postgres/loading/load_target.h"

namespace mimsy::postgres {

// Needs the writer lock.
class BasisGuard {
 public:
  struct Verdict {
    std::string refusal;                  // empty if the stock may be loaded
    std::optional<Replacement> replaced;  // if it replaces a history in other shares
  };

  BasisGuard(Relation table, const feed::Part& part, const ActionLoader& actions);

  Verdict check(const feed::Stock& stock);

  // Those of replaced histories that the new ones lack. Call it once the new rows are written.
  int64_t delete_stranded_rows();

 private:
  Relation table_;
  const ActionLoader& actions_;
  fastarray::Layout layout_;
  std::optional<size_t> file_close_;
  std::optional<fastarray::Column> stored_close_;
  std::vector<TargetColumn> absent_;  // those that a split changes and the file lacks
  std::vector<feed::Record> stranded_;
};

}  // namespace mimsy::postgres
