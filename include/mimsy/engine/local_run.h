// Runs a pass on this server, with helper threads if it turns out to be long enough.
//
// The main thread cuts the stocks into *portions*, and has the sources copy what each portion is
// likely to read. A thread works a portion out into a part of the sink, and the main thread merges
// the parts in order. A helper that fails in any way, most often for want of something that was not
// copied, just leaves its portion to the main thread. So helpers never call PostgreSQL or report an
// error.
#pragma once

#include "mimsy/engine/evaluator.h"

namespace mimsy::engine {

std::unique_ptr<PassRun> run_locally(const Task& task, Sink& sink, PassStatistics& statistics);

}  // namespace mimsy::engine
