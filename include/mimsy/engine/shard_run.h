// Runs a pass whose stocks are on shards.
//
// Steps that need only a stock's prices go to its shard. Whatever those take from elsewhere is
// worked out at *home*, the server that was asked, and given to the shard with its task. So a shard
// needs no catalog, and no feature needs to know of shards.
#pragma once

#include "mimsy/engine/evaluator.h"

namespace mimsy::engine {

struct Division {
  Plan away;
  std::set<std::string> properties;  // that `away` reads
  // The steps at home that stand behind the Given steps of `away`, by their numbers.
  std::vector<Ref> for_query;
  std::vector<Ref> per_stock;
};

// `is_away` tells whether the shards can read a property by themselves.
Division divide(const Steps& steps, const Pass& pass,
                const std::function<bool(const std::string& property)>& is_away);

// Null if the pass reads nothing from the source's shards.
std::unique_ptr<PassRun> run_on_shards(const Task& task, Source& source, Sink& sink,
                                       PassStatistics& statistics);

}  // namespace mimsy::engine
