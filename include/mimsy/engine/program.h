// Works out the steps of one scope, in order. This is the only interpreter of a plan.
#pragma once

#include <chrono>

#include "mimsy/engine/guards.h"

namespace mimsy::engine {

using Clock = std::chrono::steady_clock;

// The result of a step of the type kSeriesByKey.
struct KeyedSeries {
  std::function<Series(std::string_view key)> find;  // gives an empty series for an unknown key
  std::vector<std::string> keys = {};
};

// A place for each step's result, by its number. Each thread has a frame of its own.
class Frame {
 public:
  using Result = std::variant<ValuePtr, std::shared_ptr<const KeyedSeries>>;

  explicit Frame(const Steps& steps) : results_(steps.size()) {}

  Result& operator[](Ref ref) { return results_[ref.step]; }
  const Result& operator[](Ref ref) const { return results_[ref.step]; }
  const ValuePtr& value(Ref ref) const { return std::get<ValuePtr>((*this)[ref]); }
  const KeyedSeries& keyed(Ref ref) const { return *std::get<1>((*this)[ref]); }

 private:
  std::vector<Result> results_;
};

// What EXPLAIN ANALYZE shows of a step.
struct StepStatistics {
  size_t runs = 0;
  size_t days = 0;
  Clock::duration time{};

  void operator+=(const StepStatistics& other) {
    runs += other.runs;
    days += other.days;
    time += other.time;
  }
};

class Program {
 public:
  // Works out any step that is not a Call, since those need more than their arguments.
  using Resolve = std::function<Frame::Result(Ref, Wanted)>;

  // A stage is a list of results that are wanted together. It gets the steps of `scope` that those
  // need and that no earlier stage has, so a caller that stops early is spared the rest.
  Program(const Steps& steps, Step::Scope scope, const std::vector<std::vector<Ref>>& stages,
          const Guards& guards = {});

  // The steps of wider scopes that the frame must have before anything is run.
  const std::vector<Ref>& inputs() const { return inputs_; }
  std::vector<Ref> order() const;
  std::optional<Ref> guard_of(Ref step) const;

  // A result that no stage wants is freed after its last use. `statistics` is empty, or has an
  // entry for each of the plan's steps.
  void run(size_t stage, Frame& frame, const Resolve& resolve,
           std::span<StepStatistics> statistics = {}) const;
  // Frees all that the stages have left in the frame.
  void clear(Frame& frame) const;

 private:
  struct Instruction {
    Ref step;
    Guard guard;
    std::vector<Ref> last_uses = {};
  };

  const Steps* steps_;
  std::vector<std::vector<Instruction>> stages_;
  std::vector<Ref> inputs_;
};

}  // namespace mimsy::engine
