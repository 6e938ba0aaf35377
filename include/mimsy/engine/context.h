// What the engine is given by whoever runs it: the server, a shard's service, or a test.
#pragma once

#include "mimsy/engine/program.h"
#include "mimsy/market/portfolio.h"

namespace mimsy::engine {

// By stored symbol. A member's series is as a Membership gives it.
using Group = std::map<std::string, Series, std::less<>>;
using mimsy::Labels;

// What a plan needs besides prices. Only the main thread calls it.
class Host {
 public:
  virtual ~Host() = default;
  // In byte order.
  virtual const std::vector<std::string>& stocks_and_funds() const = 0;
  virtual const Group& group(std::string_view name) const = 0;
  virtual const Labels& labels_in(std::string_view column) const = 0;
  // A step that is of one stock must have its symbol.
  virtual Series series_of(const PortfolioSeries& step) const = 0;
  // These two tell the user. The second is for long work, and `done` is a fraction of it.
  virtual void notice(const std::string& /*message*/) const {}
  virtual void report_progress(double /*done*/) const {}
  // `input` is null if the expression has none.
  virtual Frame::Result run_sql(const SqlExpression& expression, const ValuePtr& input) const = 0;
};

// Decides how many helper threads a pass gets.
class ThreadPolicy {
 public:
  virtual ~ThreadPolicy() = default;
  // `work` is how long the rest of the pass would take with none.
  virtual size_t reserve(Clock::duration work) = 0;
  virtual void release() = 0;
  // Otherwise the main thread only feeds its helpers, and merges their parts.
  virtual bool does_main_take_part() const = 0;
};

// What EXPLAIN ANALYZE shows of a pass.
struct PassStatistics {
  size_t stocks = 0;
  size_t stocks_on_helpers = 0;
  size_t stocks_on_shards = 0;
  size_t helpers = 0;
  size_t rows = 0;
  Clock::duration time{};
  std::vector<StepStatistics> steps = {};  // for each of the plan's, if the context `times_steps`
};

class ShardTask;

struct Context {
  const Market& market;
  const Host* host;                 // null on a shard
  ThreadPolicy* threads = nullptr;  // null for no helpers
  MakeSpill make_spill = nullptr;
  bool times_steps = false;
  const ShardTask* given = nullptr;  // on a shard, what stands in for the host
};

}  // namespace mimsy::engine
