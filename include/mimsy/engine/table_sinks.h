// The sinks that make one small table of all the stocks: a tear sheet, or a correlation matrix.
#pragma once

#include "mimsy/engine/sinks.h"
#include "mimsy/sinks/factor_sheet.h"

namespace mimsy::engine {

class TableSink : public Sink {
 public:
  // A number that is not finite is no value.
  using Cell = std::variant<std::string_view, int, double>;
  using TakeRow = std::function<void(std::initializer_list<Cell>)>;

  virtual void finish(const RunJobs& run_jobs, const TakeRow& take) = 0;
  bool goes_to_shards() const final { return false; }
};

// The rows' attributes are the factors, and then the close.
std::unique_ptr<TableSink> make_sheet_sink(const Rows& rows, const Analysis& analysis,
                                           MakeSpill make_spill);
// The rows have one attribute.
std::unique_ptr<TableSink> make_correlation_sink(const Rows& rows);

}  // namespace mimsy::engine
