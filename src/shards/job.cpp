// Works out some stocks' part in a pass.
#include "mimsy/shards/job.h"

#include "mimsy/executor/leader.h"
#include "mimsy/language/transfer.h"
#include "mimsy/packing/parts.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

// A rank or a median has no partial result, so it takes each series as it is.
void run_section(Evaluation& evaluation, Leader& leader, const language::SectionCall& call,
                 const packing::TakeBytes& reply) {
  const SectionMethod& method = section_method_named(call.method);
  if (method.merges) {
    const std::unique_ptr<Section> section = make_section(method, call.count);
    evaluation.add_to(*section, leader);
    return reply(section->partial());
  }
  leader.allow_workers(false);
  evaluation.for_each_series(leader, [&](std::string_view key, const Series& series) {
    packing::Bytes record;
    append_key(record, key);
    packing::append_packed(record, series);
    reply(record);
  });
}

}  // namespace

Job::Job(packing::ByteReader& in) : task(language::read_task(in)), loans(in) {}

void Job::run(const Database& database, const packing::TakeBytes& reply,
              packing::ByteView request) const {
  const ScratchContext scratch;
  Evaluation evaluation(task, database);
  Leader leader(task, database, request);
  leader.allow_workers(!request.empty());
  if (task.section) {
    run_section(evaluation, leader, *task.section, reply);
  } else if (task.summarizes) {
    Summary summary(task.key, task.horizons, SummaryMemory::passing_on(reply));
    evaluation.add_to(summary, leader);
    reply(summary.partial());
  } else {
    packing::Bytes record;
    for (RowBlock block; leader.next(evaluation, block); record.clear()) {
      block.write(record);
      reply(record);
    }
  }
  evaluation.close();
}

}  // namespace mimsy::shards
