// Streams the rows of mimsy() and mimsy.rows() through a custom scan.
#include "mimsy/executor/streaming.h"

#include "mimsy/executor/answer.h"
#include "mimsy/executor/requests.h"
#include "mimsy/executor/row_reader.h"
#include "mimsy/executor/row_sender.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/scan_state.h"

namespace mimsy::postgres {
namespace {

constexpr const char* kScanName = "Mimsy";

struct StreamState {
  CustomScanState base;
  SetExprState* function;
  Answer* answer;
  RowReader* reader;  // null if the rows have gone to the client
  // How the executor is running now.
  bool wants_all;
  bool is_for_client;
};

StreamState& state_of(void* node) { return *static_cast<StreamState*>(node); }

void begin(CustomScanState* node, EState* executor, int /*flags*/) {
  // A cursor's first FETCH may be in a subtransaction, whose rollback would take the rows away.
  entry([&] { fastarray::write_pending_for(executor->es_snapshot); });
  const auto* plan = reinterpret_cast<CustomScan*>(node->ss.ps.plan);
  // This also checks that the user may execute the function.
  state_of(node).function = ExecInitTableFunctionResult(
      static_cast<Expr*>(linitial(plan->custom_exprs)), node->ss.ps.ps_ExprContext, &node->ss.ps);
}

Answer* open_answer(StreamState& state) {
  const PlanState& node = state.base.ss.ps;
  const InContext context(node.state->es_query_cxt);
  std::vector<NullableDatum> arguments;
  for (ExprState* expression : items_of<ExprState>(state.function->args)) {
    NullableDatum& datum = arguments.emplace_back();
    call([&] { datum.value = ExecEvalExpr(expression, node.ps_ExprContext, &datum.isnull); });
  }
  return make_in<Answer>(CurrentMemoryContext, request_of(arguments),
                         shape_of(state.function->func.fn_addr).value(),
                         state.base.ss.ss_ScanTupleSlot->tts_tupleDescriptor);
}

// Takes the place of the executor's loop.
void send_to_client(StreamState& state) {
  const PlanState& node = state.base.ss.ps;
  const Layout all = state.answer->layout();
  Layout chosen = all;
  chosen.columns.clear();
  for (int i = 0; i < list_length(node.plan->targetlist); ++i) {
    const auto* target = static_cast<TargetEntry*>(list_nth(node.plan->targetlist, i));
    chosen.columns.push_back(all.columns.at(reinterpret_cast<Var*>(target->expr)->varattno - 1));
  }
  RowSender sender(std::move(chosen), ActivePortal->formats);
  for (RowBlock block; state.answer->next_at_once(block);) sender.send(block);
  node.state->es_processed += sender.rows();
}

TupleTableSlot* scan_row(ScanState* node) {
  StreamState& state = state_of(node);
  TupleTableSlot* slot = ExecClearTuple(node->ss_ScanTupleSlot);
  if (state.answer == nullptr) {
    state.answer = open_answer(state);
    state.reader = nullptr;
    if (state.is_for_client) {
      send_to_client(state);
    } else {
      state.reader = make_in<RowReader>(node->ps.state->es_query_cxt, state.answer->layout());
    }
  }
  if (state.reader == nullptr) return slot;
  const auto next = [&](RowBlock& block) { return state.answer->next(block, state.wants_all); };
  return state.reader->next(*slot, next) ? ExecStoreVirtualTuple(slot) : slot;
}

void stop(CustomScanState* node) {
  if (Answer* answer = std::exchange(state_of(node).answer, nullptr)) answer->close();
}

const CustomExecMethods kExecMethods = [] {
  CustomExecMethods methods{};
  methods.CustomName = kScanName;
  methods.BeginCustomScan = begin;
  methods.ExecCustomScan = [](CustomScanState* node) {
    return ExecScan(&node->ss, entry_point<scan_row>,
                    [](ScanState*, TupleTableSlot*) { return true; });
  };
  methods.EndCustomScan = entry_point<stop>;
  methods.ReScanCustomScan = entry_point<stop>;
  return methods;
}();

const CustomScanMethods kScanMethods{kScanName, create_scan_state<StreamState, kExecMethods>};

Node* call_in(const RangeTblEntry* entry) {
  return static_cast<RangeTblFunction*>(linitial(entry->functions))->funcexpr;
}

Plan* create_plan(PlannerInfo* planner, RelOptInfo* relation, CustomPath* /*path*/, List* targets,
                  List* clauses, List* /*children*/) {
  RangeTblEntry* entry = planner->simple_rte_array[relation->relid];
  List* columns = NIL;
  compat::list_columns(entry, static_cast<int>(relation->relid), &columns);

  CustomScan* plan = makeNode(CustomScan);
  plan->scan.plan.targetlist = targets;
  plan->scan.plan.qual = extract_actual_clauses(clauses, false);
  plan->custom_scan_tlist = add_to_flat_tlist(NIL, columns);
  plan->custom_exprs = lappend(NIL, call_in(entry));
  plan->methods = &kScanMethods;
  return &plan->scan.plan;
}

const CustomPathMethods kPathMethods{kScanName, create_plan, nullptr};

bool is_mimsy_call(const RangeTblEntry* entry) {
  if (entry->rtekind != RTE_FUNCTION || entry->funcordinality ||
      list_length(entry->functions) != 1 || !IsA(call_in(entry), FuncExpr)) {
    return false;
  }
  FmgrInfo function;
  fmgr_info(reinterpret_cast<FuncExpr*>(call_in(entry))->funcid, &function);
  return shape_of(function.fn_addr).has_value();
}

bool uses_whole_row(const RelOptInfo* relation) {
  Bitmapset* used = nullptr;
  pull_varattnos(reinterpret_cast<Node*>(relation->reltarget->exprs), relation->relid, &used);
  pull_varattnos(reinterpret_cast<Node*>(extract_actual_clauses(relation->baserestrictinfo, false)),
                 relation->relid, &used);
  return bms_is_member(-FirstLowInvalidHeapAttributeNumber, used);
}

set_rel_pathlist_hook_type next_hook = nullptr;

void replace_path(PlannerInfo* planner, RelOptInfo* relation, Index index, RangeTblEntry* entry) {
  if (next_hook != nullptr) next_hook(planner, relation, index, entry);
  if (planner->parent_root != nullptr || relation->reloptkind != RELOPT_BASEREL ||
      bms_membership(planner->all_baserels) != BMS_SINGLETON || IS_DUMMY_REL(relation) ||
      !is_mimsy_call(entry) || uses_whole_row(relation)) {
    return;
  }
  CustomPath* path = makeNode(CustomPath);
  path->path = *static_cast<Path*>(linitial(relation->pathlist));
  path->path.type = T_CustomPath;
  path->path.pathtype = T_CustomScan;
  path->methods = &kPathMethods;
  relation->pathlist = lappend(NIL, path);
}

// Whether the node's rows, with only plain columns and no filter, go straight to the client.
bool goes_to_client(const QueryDesc* query, const PlanState* node) {
  if (node != query->planstate || node->qual != nullptr || node->instrument != nullptr ||
      (query->dest->mydest != DestRemote && query->dest->mydest != DestRemoteExecute) ||
      ActivePortal == nullptr || ActivePortal->queryDesc != query ||
      query->estate->es_junkFilter != nullptr) {
    return false;
  }
  for (int i = 0; i < list_length(node->plan->targetlist); ++i) {
    if (!IsA(static_cast<TargetEntry*>(list_nth(node->plan->targetlist, i))->expr, Var)) {
      return false;
    }
  }
  return true;
}

ExecutorRun_hook_type next_run_hook = standard_ExecutorRun;

// The last parameters differ between versions.
template <class... Rest>
void executor_run(QueryDesc* query, ScanDirection direction, uint64 count, Rest... rest) {
  bool wants_all = count == 0;
  PlanState* node = query->planstate;
  for (; node != nullptr && outerPlanState(node) != nullptr; node = outerPlanState(node)) {
    wants_all =
        IsA(node, SortState) || IsA(node, AggState) || (wants_all && !IsA(node, LimitState));
  }
  if (node != nullptr && IsA(node, CustomScanState) &&
      reinterpret_cast<CustomScanState*>(node)->methods == &kExecMethods) {
    state_of(node).wants_all = wants_all;
    state_of(node).is_for_client = wants_all && goes_to_client(query, node);
  }
  next_run_hook(query, direction, count, rest...);
}

}  // namespace

void install_streaming_hooks() {
  next_hook = std::exchange(set_rel_pathlist_hook, replace_path);
  chain_hook(ExecutorRun_hook, next_run_hook, executor_run);
}

}  // namespace mimsy::postgres

// The planner calls this before it makes paths, which loads the library in time for the hook.
MIMSY_FUNCTION(planner_support) { return PointerGetDatum(nullptr); }
