// An extension that counts the rows on their way to the client, as an audit or a masking one might.
extern "C" {
// clang-format off
#include <postgres.h>
#include <executor/executor.h>
#include <fmgr.h>
// clang-format on

PG_MODULE_MAGIC;
}

namespace {

ExecutorRun_hook_type next_hook = standard_ExecutorRun;
decltype(DestReceiver::receiveSlot) send_row = nullptr;
int rows = 0;

bool count_row(TupleTableSlot* slot, DestReceiver* receiver) {
  ++rows;
  return send_row(slot, receiver);
}

template <class... Rest>
void run(QueryDesc* query, Rest... rest) {
  if (query->dest->mydest != DestRemote) return next_hook(query, rest...);
  rows = 0;
  send_row = query->dest->receiveSlot;
  query->dest->receiveSlot = count_row;
  next_hook(query, rest...);
  elog(NOTICE, "%d rows", rows);
}

}  // namespace

extern "C" void _PG_init() {  // NOLINT(bugprone-reserved-identifier): PostgreSQL's name
  if (ExecutorRun_hook != nullptr) next_hook = ExecutorRun_hook;
  ExecutorRun_hook = run;
}
