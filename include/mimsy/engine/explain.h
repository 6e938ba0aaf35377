// A plan in words, for EXPLAIN.
#pragma once

#include "mimsy/engine/execution.h"

namespace mimsy::engine {

struct StepReport {
  Ref step;
  std::string text;  // such as "average($1, 50)"
  bool is_prefilter = false;
  const SqlExpression* sql = nullptr;
  const StepStatistics* statistics = nullptr;
};

struct PassReport {
  std::string output;
  std::string stocks;  // empty if the query has only named symbols
  std::vector<StepReport> steps;
  const PassStatistics* statistics = nullptr;
};

struct PlanReport {
  std::vector<StepReport> steps;   // those that are worked out once
  std::vector<PassReport> passes;  // in the order in which they run
};

// The report refers to the plan, and to the statistics, which are null for a plan that has not run.
PlanReport report_on(const Plan& plan, const PlanStatistics* statistics);

}  // namespace mimsy::engine
