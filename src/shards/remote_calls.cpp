// Calls mimsy.serve() on other servers.
//
// postgres_fdw sends only SQL that it has written itself, and so would never call a function on a
// shard. But its scan runs whatever statement its plan holds, so the plan is made here.
#include "mimsy/shards/remote_calls.h"

#include "mimsy/pg/cursor.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::shards {
namespace {

using namespace postgres;

constexpr int kPartsInFetch = 64;

// Rows come as text, in which base64 is shorter than a bytea.
Datum convert(PGFunction function, Datum value) {
  return DirectFunctionCall2(function, value, CStringGetTextDatum("base64"));
}

// The number of a call, and a part of its reply.
List* reply_columns(Expr* number, int source, AttrNumber part) {
  auto* text = reinterpret_cast<Expr*>(makeVar(source, part, TEXTOID, -1, InvalidOid, 0));
  return lappend(lappend(NIL, makeTargetEntry(number, 1, nullptr, false)),
                 makeTargetEntry(text, 2, nullptr, false));
}

Plan* make_scan(int number, Oid server, const char* sql, Datum request) {
  ForeignScan* scan = makeNode(ForeignScan);
  scan->operation = CMD_SELECT;
  scan->fs_server = server;
  compat::set_foreign_relations(scan, bms_make_singleton(number + 1));
  scan->scan.plan.async_capable = true;
  scan->scan.plan.targetlist =
      reply_columns(reinterpret_cast<Expr*>(makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
                                                      Int32GetDatum(number), false, true)),
                    INDEX_VAR, 1);
  scan->fdw_scan_tlist =
      add_to_flat_tlist(NIL, lappend(NIL, makeNullConst(TEXTOID, -1, InvalidOid)));
  scan->fdw_exprs = lappend(
      NIL, makeConst(TEXTOID, -1, InvalidOid, -1, convert(binary_encode, request), false, false));
  // The statement, the columns that it gives, and the fetch size.
  scan->fdw_private = lappend(lappend(lappend(NIL, makeString(pstrdup(sql))), lappend_int(NIL, 1)),
                              makeInteger(kPartsInFetch));
  return &scan->scan.plan;
}

Plan* make_append(List* scans) {
  Append* append = compat::make_append();
  append->appendplans = scans;
  append->nasyncplans = append->first_partial_plan = list_length(scans);
  append->plan.targetlist = reply_columns(
      reinterpret_cast<Expr*>(makeVar(OUTER_VAR, 1, INT4OID, -1, InvalidOid, 0)), OUTER_VAR, 2);
  return &append->plan;
}

}  // namespace

void call_shards(std::span<const RemoteCall> calls, const TakeRecord& take) {
  EState* state = call([&] {
    List* ranges = NIL;
    for (const RemoteCall& each : calls) {
      RangeTblEntry* range = makeNode(RangeTblEntry);
      range->rtekind = RTE_RELATION;
      range->relid = each.partition;
      ranges = lappend(ranges, range);
    }
    EState* made = CreateExecutorState();
    compat::set_range_table(made, ranges, NIL);
    return made;
  });
  List* scans = NIL;
  for (size_t i = 0; i < calls.size(); ++i) {
    // An error names its shard: later by this alias, and while connecting by the context.
    const std::string sql = fmt::format(
        "SELECT encode(part, 'base64') FROM mimsy.serve(decode($1, 'base64')) AS {} (part)",
        quote_name(call([&] { return get_rel_name(calls[i].partition); })));
    const Datum request = bytes_datum(calls[i].request);
    const ErrorContext context("connecting to " + qualified_name(calls[i].partition));
    call([&] {
      Plan* scan = make_scan(static_cast<int>(i), calls[i].server, sql.c_str(), request);
      ExecEndNode(ExecInitNode(scan, state, 0));
      scans = lappend(scans, scan);
    });
  }

  PlanState* node = call([&] { return ExecInitNode(make_append(scans), state, 0); });
  std::vector<packing::RecordJoiner> replies(calls.size());
  while (TupleTableSlot* row = call([&] { return next_row(node); })) {
    const ScratchContext scratch;
    const size_t number = DatumGetInt32(row->tts_values[0]);
    if (row->tts_isnull[1]) packing::throw_corrupt("a reply has a null");
    const Datum part = call([&] { return convert(binary_decode, row->tts_values[1]); });
    replies[number].add(bytes_view(part), std::bind_front(std::cref(take), calls[number].shard));
  }
  call([&] {
    ExecEndNode(node);
    ExecResetTupleTable(state->es_tupleTable, false);
    FreeExecutorState(state);
  });
  for (const packing::RecordJoiner& reply : replies) reply.finish();
}

}  // namespace mimsy::shards
