// Runs a plan: first the steps that are worked out once, with a pass for each cross-section among
// them, and then the pass that gives the answer.
#pragma once

#include "mimsy/engine/evaluator.h"

namespace mimsy::engine {

struct PlanStatistics {
  std::vector<StepStatistics> steps;  // of those that are worked out once
  std::map<Ref, PassStatistics> cross_sections;
  PassStatistics answer;
};

Program program_for_query(const Plan& plan);

class Execution {
 public:
  // The sink must be for the plan's answer. Nothing is run yet.
  Execution(const Plan& plan, Context context, Sink& sink)
      : plan_(plan), context_(std::move(context)), sink_(sink), frame_(plan.steps) {}

  // As PassRun::advance().
  bool advance(bool wants_all);
  void finish() {
    while (advance(true)) {
    }
  }

  const PlanStatistics& statistics();
  // The fraction of the answer's stocks that the sink has had.
  double progress() const;

 private:
  void start();
  std::unique_ptr<PassRun> start_pass(const Task& task, Sink& sink,
                                      PassStatistics& statistics) const;
  Frame::Result run_cross_section(Ref step);

  const Plan& plan_;
  Context context_;
  Sink& sink_;
  PlanStatistics statistics_;
  Frame frame_;
  bool has_started_ = false;
  std::optional<Task> task_;
  std::unique_ptr<PassRun> run_;
};

}  // namespace mimsy::engine
