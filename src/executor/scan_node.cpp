// The node "Custom Scan (Mimsy)".
#include "mimsy/executor/scan_node.h"

#include "mimsy/executor/answer.h"
#include "mimsy/executor/chunk_reader.h"
#include "mimsy/executor/explain.h"
#include "mimsy/executor/layout.h"
#include "mimsy/executor/row_sender.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/scan_state.h"

extern "C" {
PGDLLEXPORT Datum mimsy_query(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_rows(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_columns(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_summary(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_backtest(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_trades(PG_FUNCTION_ARGS);
PGDLLEXPORT Datum mimsy_orders(PG_FUNCTION_ARGS);
}

namespace mimsy::postgres {
namespace {

constexpr const char* kScanName = "Mimsy";

struct AnswerScan {
  CustomScanState base;
  SetExprState* function;
  Answer* answer;
  // The rows come from one of these, or from none if they have gone to the client.
  RowReader* reader;
  ChunkReader* chunks;
  Tuplestorestate* summary;
  TupleTableSlot* summary_row;
  bool wants_all;        // whether the executor, as it is running now, will take every row
  QueryDesc* top_query;  // the statement that is running, if this node is the top of its plan
};

std::optional<Shape> shape_of(PGFunction function) {
  if (function == mimsy_query) return Shape::kLong;
  if (function == mimsy_summary) return Shape::kSummary;
  if (function == mimsy_backtest) return Shape::kStatistics;
  if (function == mimsy_trades) return Shape::kTrades;
  if (function == mimsy_orders) return Shape::kOrders;
  if (function == mimsy_rows || function == mimsy_columns) return Shape::kWide;
  return {};
}

AnswerScan& state_of(void* node) { return *static_cast<AnswerScan*>(node); }

void begin(CustomScanState* node, EState* executor, int /*flags*/) {
  // A cursor's first FETCH may be in a subtransaction, whose rollback would take the rows away.
  entry([&] { fastarray::write_pending_for(executor->es_snapshot); });
  const auto* plan = reinterpret_cast<CustomScan*>(node->ss.ps.plan);
  // This also checks that the user may execute the function.
  state_of(node).function = ExecInitTableFunctionResult(
      static_cast<Expr*>(linitial(plan->custom_exprs)), node->ss.ps.ps_ExprContext, &node->ss.ps);
}

Answer* open_answer(AnswerScan& state, Answer::Mode mode) {
  const PlanState& node = state.base.ss.ps;
  const InContext context(node.state->es_query_cxt);
  std::vector<NullableDatum> arguments;
  for (ExprState* expression : items_of<ExprState>(state.function->args)) {
    NullableDatum& datum = arguments.emplace_back();
    call([&] { datum.value = ExecEvalExpr(expression, node.ps_ExprContext, &datum.isnull); });
  }
  const PGFunction function = state.function->func.fn_addr;
  TupleDesc columns = state.base.ss.ss_ScanTupleSlot->tts_tupleDescriptor;
  return make_in<Answer>(CurrentMemoryContext, request_of(arguments), shape_of(function).value(),
                         function == mimsy_rows ? columns : nullptr, mode);
}

// Whether the rows would reach the client as they are, through PostgreSQL's own receiver. Another
// extension may have put its own in that place, or changed this one, and must then be given each
// row.
bool goes_to_client(const AnswerScan& state) {
  static const auto send_row = call([] { return CreateDestReceiver(DestRemote)->receiveSlot; });
  const PlanState& node = state.base.ss.ps;
  const QueryDesc* query = state.top_query;
  return query != nullptr && state.wants_all && query->dest->receiveSlot == send_row &&
         node.qual == nullptr && node.instrument == nullptr && ActivePortal != nullptr &&
         ActivePortal->queryDesc == query && node.state->es_junkFilter == nullptr &&
         std::ranges::all_of(items_of<TargetEntry>(node.plan->targetlist),
                             [](const TargetEntry* target) { return IsA(target->expr, Var); });
}

// Takes the place of the executor's loop.
void send_to_client(AnswerScan& state) {
  const PlanState& node = state.base.ss.ps;
  const Layout all = state.answer->layout();
  Layout chosen = all;
  chosen.columns.clear();
  for (const TargetEntry* target : items_of<TargetEntry>(node.plan->targetlist)) {
    chosen.columns.push_back(all.columns.at(reinterpret_cast<Var*>(target->expr)->varattno - 1));
  }
  // After an error, helpers use the sender until the answer goes.
  const auto sender = std::make_shared<RowSender>(std::move(chosen), ActivePortal->formats);
  state.answer->format_with(std::bind_front(&RowSender::format, sender));
  for (RowBlock block; state.answer->next(block);) sender->send(block);
  node.state->es_processed += sender->rows();
}

void start(AnswerScan& state) {
  const PlanState& node = state.base.ss.ps;
  state.answer =
      open_answer(state, node.instrument != nullptr ? Answer::Mode::kAnalyze : Answer::Mode::kRun);
  if (state.answer->plan() == nullptr) return;
  const InContext context(node.state->es_query_cxt);
  if (shape_of(state.function->func.fn_addr) == Shape::kSummary) {
    TupleDesc columns = state.base.ss.ss_ScanTupleSlot->tts_tupleDescriptor;
    call([&] {
      state.summary = tuplestore_begin_heap(false, false, work_mem);
      state.summary_row = ExecInitExtraTupleSlot(node.state, columns, &TTSOpsMinimalTuple);
    });
    state.answer->store_in(state.summary, columns);
  } else if (state.function->func.fn_addr == mimsy_columns) {
    state.chunks = make_in<ChunkReader>(CurrentMemoryContext, state.answer->layout());
  } else if (goes_to_client(state)) {
    send_to_client(state);
  } else {
    state.reader = make_in<RowReader>(CurrentMemoryContext, state.answer->layout());
  }
}

TupleTableSlot* scan_row(ScanState* node) {
  AnswerScan& state = state_of(node);
  TupleTableSlot* slot = ExecClearTuple(node->ss_ScanTupleSlot);
  if (state.answer == nullptr) start(state);
  if (state.summary != nullptr) {
    return call([&] {
      return tuplestore_gettupleslot(state.summary, true, false, state.summary_row)
                 ? ExecCopySlot(slot, state.summary_row)
                 : slot;
    });
  }
  const auto next = [&](RowBlock& block) { return state.answer->next(block, state.wants_all); };
  const bool has_row = state.chunks != nullptr
                           ? state.chunks->next(*slot, next)
                           : state.reader != nullptr && state.reader->next(*slot, next);
  return has_row ? ExecStoreVirtualTuple(slot) : slot;
}

void stop(CustomScanState* node) {
  AnswerScan& state = state_of(node);
  state.reader = nullptr;
  state.chunks = nullptr;
  if (state.summary != nullptr)
    call([&] { tuplestore_end(std::exchange(state.summary, nullptr)); });
  if (Answer* answer = std::exchange(state.answer, nullptr)) answer->close();
}

// Plain EXPLAIN translates the query only if its text and parameters are constants.
void explain(CustomScanState* node, List* /*ancestors*/, ExplainState* out) {
  AnswerScan& state = state_of(node);
  const auto is_constant = [](const ExprState* argument) { return IsA(argument->expr, Const); };
  if (state.answer == nullptr && (node->ss.ps.state->es_top_eflags & EXEC_FLAG_EXPLAIN_ONLY) != 0 &&
      std::ranges::all_of(items_of<ExprState>(state.function->args), is_constant)) {
    state.answer = open_answer(state, Answer::Mode::kExplain);
  }
  if (state.answer != nullptr) node->custom_ps = explain_answer(*state.answer, node->ss.ps, out);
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
  methods.ExplainCustomScan = entry_point<explain>;
  return methods;
}();

const CustomScanMethods kScanMethods{kScanName, create_scan_state<AnswerScan, kExecMethods>};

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
    state_of(node).top_query = node == query->planstate ? query : nullptr;
  }
  next_run_hook(query, direction, count, rest...);
}

}  // namespace

void install_scan_hooks() {
  next_hook = std::exchange(set_rel_pathlist_hook, replace_path);
  chain_hook(ExecutorRun_hook, next_run_hook, executor_run);
}

}  // namespace mimsy::postgres

// The planner calls this before it makes paths, which loads the library in time for the hook.
MIMSY_FUNCTION(planner_support) { return PointerGetDatum(nullptr); }
