// Streams the rows of mimsy() and mimsy.rows() through a custom scan.
#include "mimsy/postgres/streaming.h"

#include "mimsy/postgres/answer.h"
#include "mimsy/postgres/requests.h"
#include "mimsy/postgres/scan_state.h"

namespace mimsy::postgres {
namespace {

constexpr const char* kName = "Mimsy";

struct StreamState {
  CustomScanState base;
  SetExprState* function;
  Answer* answer;
};

StreamState& state_of(void* node) { return *static_cast<StreamState*>(node); }

void begin(CustomScanState* node, EState* /*executor*/, int /*flags*/) {
  const auto* plan = reinterpret_cast<CustomScan*>(node->ss.ps.plan);
  // This also checks that the user may execute the function.
  state_of(node).function = ExecInitTableFunctionResult(
      static_cast<Expr*>(linitial(plan->custom_exprs)), node->ss.ps.ps_ExprContext, &node->ss.ps);
}

Answer* open_answer(StreamState& state) {
  const PlanState& node = state.base.ss.ps;
  const InContext context(node.state->es_query_cxt);
  const auto argument = [&](int number) {
    auto* expression = static_cast<ExprState*>(list_nth(state.function->args, number));
    NullableDatum datum{};
    call([&] { datum.value = ExecEvalExpr(expression, node.ps_ExprContext, &datum.isnull); });
    return datum;
  };
  return make_in<Answer>(CurrentMemoryContext, request_of(argument(0), argument(1)),
                         shape_of(state.function->func.fn_addr).value(),
                         state.base.ss.ss_ScanTupleSlot->tts_tupleDescriptor);
}

TupleTableSlot* next_row(ScanState* node) {
  StreamState& state = state_of(node);
  if (state.answer == nullptr) state.answer = open_answer(state);
  TupleTableSlot* slot = ExecClearTuple(node->ss_ScanTupleSlot);
  return state.answer->next(slot->tts_values, slot->tts_isnull) ? ExecStoreVirtualTuple(slot)
                                                                : slot;
}

void stop(CustomScanState* node) {
  if (Answer* answer = std::exchange(state_of(node).answer, nullptr)) answer->close();
}

const CustomExecMethods kExecMethods = [] {
  CustomExecMethods methods{};
  methods.CustomName = kName;
  methods.BeginCustomScan = begin;
  methods.ExecCustomScan = [](CustomScanState* node) {
    return ExecScan(&node->ss, entry_point<next_row>,
                    [](ScanState*, TupleTableSlot*) { return true; });
  };
  methods.EndCustomScan = entry_point<stop>;
  methods.ReScanCustomScan = entry_point<stop>;
  return methods;
}();

const CustomScanMethods kScanMethods{kName, create_scan_state<StreamState, kExecMethods>};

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

const CustomPathMethods kPathMethods{kName, create_plan, nullptr};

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

}  // namespace

bool is_plain_stream(const PlanState* node) {
  if (!IsA(node, CustomScanState) || node->qual != nullptr ||
      reinterpret_cast<const CustomScanState*>(node)->methods != &kExecMethods) {
    return false;
  }
  for (int i = 0; i < list_length(node->plan->targetlist); ++i) {
    if (!IsA(static_cast<TargetEntry*>(list_nth(node->plan->targetlist, i))->expr, Var)) {
      return false;
    }
  }
  return true;
}

void install_streaming_hook() { next_hook = std::exchange(set_rel_pathlist_hook, replace_path); }

}  // namespace mimsy::postgres

// The planner calls this before it makes paths, which loads the library in time for the hook.
MIMSY_FUNCTION(planner_support) { return PointerGetDatum(nullptr); }
