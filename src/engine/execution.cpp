// Runs a plan.
#include "mimsy/engine/execution.h"

#include "mimsy/engine/helpers.h"
#include "mimsy/engine/local_run.h"
#include "mimsy/engine/shard_run.h"

namespace mimsy::engine {

Program program_for_query(const Plan& plan) {
  return {plan.steps, Step::Scope::kQuery, {roots_of(plan.answer)}};
}

std::unique_ptr<PassRun> Execution::start_pass(const Task& task, Sink& sink,
                                               PassStatistics& statistics) const {
  statistics.steps.resize(context_.times_steps ? plan_.steps.size() : 0);
  Source* sharded = context_.market.first_sharded();
  std::unique_ptr<PassRun> run =
      sharded != nullptr ? run_on_shards(task, *sharded, sink, statistics) : nullptr;
  return run != nullptr ? std::move(run) : run_locally(task, sink, statistics);
}

Frame::Result Execution::run_cross_section(Ref step) {
  const Clock::time_point start = Clock::now();
  const CrossSection& section = *plan_.steps[step].as<CrossSection>();
  PassStatistics& statistics = statistics_.cross_sections[step];
  CrossSectionSink sink(section, section.method->start(section.count, {context_.make_spill}));
  const Task task(plan_.steps, Pass::of(section), frame_, context_);
  for (const auto run = start_pass(task, sink, statistics); run->advance(true);) {
  }
  const auto made = std::make_shared<SeriesByKey>(sink.finish(jobs_with_helpers(context_.threads)));
  made->settle();
  statistics.rows = sink.rows;
  statistics.time = Clock::now() - start;
  return std::make_shared<KeyedSeries>(
      KeyedSeries{std::bind_front(&SeriesByKey::find, made), made->keys()});
}

void Execution::start() {
  const Pass& answer = plan_.answer;
  const Program program = program_for_query(plan_);
  const Resolver resolver(plan_.steps, program.order(), {}, context_);
  statistics_.steps.resize(context_.times_steps ? plan_.steps.size() : 0);
  const auto resolve = [&](Ref ref, Wanted /*wanted*/) {
    return plan_.steps[ref].as<CrossSection>() != nullptr ? run_cross_section(ref)
                                                          : resolver.resolve(ref, frame_, nullptr);
  };
  program.run(0, frame_, resolve, statistics_.steps);
  if (answer.stocks) {
    run_ =
        start_pass(task_.emplace(plan_.steps, answer, frame_, context_), sink_, statistics_.answer);
  } else {
    sink_.add({"", {}, frame_});
  }
  program.clear(frame_);
}

bool Execution::advance(bool wants_all) {
  if (!std::exchange(has_started_, true)) {
    start();
    return true;
  }
  const Clock::time_point start = context_.times_steps ? Clock::now() : Clock::time_point();
  const bool has_more = run_ != nullptr && run_->advance(wants_all);
  if (context_.times_steps) statistics_.answer.time += Clock::now() - start;
  return has_more;
}

double Execution::progress() const {
  if (!task_ || task_->stocks.empty()) return 0;
  return static_cast<double>(statistics_.answer.stocks) / static_cast<double>(task_->stocks.size());
}

const PlanStatistics& Execution::statistics() {
  statistics_.answer.rows = sink_.rows;
  return statistics_;
}

}  // namespace mimsy::engine
