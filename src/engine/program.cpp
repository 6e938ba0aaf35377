// Works out the steps of one scope, in order.
#include "mimsy/engine/program.h"

#include "mimsy/overloaded.h"

namespace mimsy::engine {
namespace {

ValuePtr run_call(const Call& call, const Frame& frame, Wanted wanted) {
  ArgumentList arguments;
  arguments.reserve(call.arguments.size());
  for (const Term& term : call.arguments) {
    std::visit(Overloaded{[&](Ref ref) { arguments.emplace_back(frame.value(ref)); },
                          [&](NoValue) { arguments.emplace_back(double{NAN}); },
                          [&](auto constant) { arguments.emplace_back(constant); }},
               term);
  }
  return apply(*call.operation, std::move(arguments), wanted);
}

}  // namespace

Program::Program(const Steps& steps, Step::Scope scope, const std::vector<std::vector<Ref>>& stages,
                 const Guards& guards)
    : steps_(&steps) {
  // A cross-section uses the results of its stocks' steps, and so whatever those use.
  const auto used_by = [&](std::vector<Ref> refs) {
    const auto is_narrower = [&](Ref ref) { return steps[ref].scope > scope; };
    if (std::ranges::none_of(refs, is_narrower)) return refs;
    return steps_needed(steps, refs, is_narrower);
  };
  std::vector<bool> is_placed(steps.size());
  std::vector<bool> is_needed_later(steps.size());
  for (const std::vector<Ref>& wanted : stages) {
    for (const Ref ref : used_by(wanted)) is_needed_later[ref.step] = true;
    std::vector<Instruction>& stage = stages_.emplace_back();
    const auto needed_for = [&](std::span<const Ref> roots) {
      return steps_needed(
          steps, roots, [&](Ref ref) { return steps[ref].scope >= scope && !is_placed[ref.step]; });
    };
    // The next step is at the back. It waits for its guard, and all that the guard needs.
    std::vector<Ref> left = needed_for(wanted);
    for (std::ranges::reverse(left); !left.empty();) {
      const Ref ref = left.back();
      const auto found = guards.find(ref);
      const Guard guard = found != guards.end() ? found->second : Guard{};
      if (guard.condition && !is_placed[guard.condition->step]) {
        std::ranges::reverse_copy(needed_for({&*guard.condition, 1}), std::back_inserter(left));
        continue;
      }
      left.pop_back();
      if (is_placed[ref.step]) continue;
      is_placed[ref.step] = true;
      if (steps[ref].scope == scope) stage.push_back({ref, guard});
      if (steps[ref].scope < scope) inputs_.push_back(ref);
    }
  }
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    for (auto instruction = stage->rbegin(); instruction != stage->rend(); ++instruction) {
      std::vector<Ref> used = used_by(inputs_of(steps[instruction->step].form));
      if (instruction->guard.condition) used.push_back(*instruction->guard.condition);
      for (const Ref input : used) {
        if (steps[input].scope == scope && !is_needed_later[input.step])
          instruction->last_uses.push_back(input);
        is_needed_later[input.step] = true;
      }
    }
  }
}

std::vector<Ref> Program::order() const {
  std::vector<Ref> order;
  for (const std::vector<Instruction>& stage : stages_) {
    for (const Instruction& instruction : stage) order.push_back(instruction.step);
  }
  return order;
}

std::optional<Ref> Program::guard_of(Ref step) const {
  for (const std::vector<Instruction>& stage : stages_) {
    const auto found = std::ranges::find(stage, step, &Instruction::step);
    if (found != stage.end()) return found->guard.condition;
  }
  return {};
}

void Program::run(size_t stage, Frame& frame, const Resolve& resolve,
                  std::span<StepStatistics> statistics) const {
  for (const auto& [step, guard, last_uses] : stages_[stage]) {
    const Clock::time_point start = statistics.empty() ? Clock::time_point() : Clock::now();
    const Call* call = (*steps_)[step].as<Call>();
    const Wanted wanted{guard.dates,
                        guard.condition ? frame.value(*guard.condition).get() : nullptr};
    frame[step] = call != nullptr ? run_call(*call, frame, wanted) : resolve(step, wanted);
    for (const Ref used : last_uses) frame[used] = {};
    if (statistics.empty()) continue;
    const auto* value = std::get_if<ValuePtr>(&frame[step]);
    statistics[step.step] +=
        {1, value != nullptr ? (*value)->days().size() : 0, Clock::now() - start};
  }
}

void Program::clear(Frame& frame) const {
  for (const std::vector<Instruction>& stage : stages_) {
    for (const Instruction& instruction : stage) frame[instruction.step] = {};
  }
}

}  // namespace mimsy::engine
