// Works out one stock's results in a pass, on whichever thread has that stock.
#pragma once

#include "mimsy/engine/context.h"
#include "mimsy/engine/sinks.h"

namespace mimsy::engine {

// A program whose stages are the pass's prefilters, then its dates if it makes rows, and then the
// rest.
Program program_for(const Steps& steps, const Pass& pass);

// Works out the steps that read something: any but a Call, an OnRows or a CrossSection.
class Resolver {
 public:
  // Looks up now the groups and labels that the steps use, so that any thread can resolve them
  // later.
  Resolver(const Steps& steps, std::span<const Ref> used, const Key& key, const Context& context);

  // `stock` is null for a step that is worked out once for the query.
  Frame::Result resolve(Ref ref, const Frame& frame, const std::shared_ptr<Stock>& stock,
                        Wanted wanted = {}) const;
  // Nothing if the stock has no such label.
  std::optional<std::string_view> key_of(const Key& key, std::string_view current) const;

 private:
  const Steps& steps_;
  const Context& context_;
  std::map<std::string, const Group*> groups_;
  std::map<std::string, const Labels*> labels_;
};

// A pass that is ready to run. Nothing in it changes, so all threads use the same one.
struct Task {
  // `query` has the results of the steps that are worked out once.
  Task(const Steps& plan_steps, Pass of_pass, const Frame& query, const Context& in_context);

  const Steps& steps;
  const Context& context;
  Pass pass;
  Program program;
  Key key;
  Resolver resolver;
  Frame inputs;
  std::vector<std::string> stocks;
};

// Each thread has its own.
class Evaluator {
 public:
  explicit Evaluator(const Task& task);

  // Gives the stock's results to the sink, unless a prefilter shows that it has no rows.
  void add_to(Sink& sink, std::string_view symbol, const Prefetched* prefetched,
              std::span<StepStatistics> statistics);

 private:
  const Task& task_;
  Frame frame_;
};

// A pass that is under way.
class PassRun {
 public:
  PassRun() = default;
  PassRun(const PassRun&) = delete;
  virtual ~PassRun() = default;

  // Does a little more, which may give the sink some stocks. False once it has had them all. Unless
  // the caller `wants_all`, little is done ahead of what it has asked for.
  virtual bool advance(bool wants_all) = 0;
};

}  // namespace mimsy::engine
