// The plan node that scans a fastarray table for SQL.
#include "mimsy/fastarray/scan_node.h"

#include "mimsy/fastarray/key_conditions.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_scan.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/scan_state.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::entry_point;

namespace {

constexpr const char* kName = "fastarray";

const CustomScan& plan_of(const ScanState& node) {
  return *reinterpret_cast<const CustomScan*>(node.ps.plan);
}
List* key_conditions(const CustomScan& plan) {
  return static_cast<List*>(linitial(plan.custom_exprs));
}
List* symbol_filters(const CustomScan& plan) {
  return static_cast<List*>(lsecond(plan.custom_exprs));
}

// The table's layout, less the columns that the plan does not use.
Layout used_layout(const ScanState& node) {
  const Scan& plan = plan_of(node).scan;
  Bitmapset* used = nullptr;
  call([&] {
    pull_varattnos(reinterpret_cast<Node*>(plan.plan.targetlist), plan.scanrelid, &used);
    pull_varattnos(reinterpret_cast<Node*>(plan.plan.qual), plan.scanrelid, &used);
  });
  const auto uses = [&](int number) {
    return bms_is_member(number - FirstLowInvalidHeapAttributeNumber, used);
  };
  Layout layout(RelationGetDescr(node.ss_currentRelation));
  std::erase_if(layout.columns, [&](const Column& column) {
    return !uses(column.number) && !uses(InvalidAttrNumber);
  });
  return layout;
}

class Scanner {
 public:
  explicit Scanner(ScanState& node)
      : node_(node),
        order_(static_cast<ScanOrder>(linitial_int(plan_of(node).custom_private))),
        layout_(used_layout(node)) {
    const CustomScan& plan = plan_of(node);
    if (key_conditions(plan) != NIL) {
      keys_.emplace(call([&] { return make_ands_explicit(key_conditions(plan)); }),
                    KeyColumns{static_cast<int>(plan.scan.scanrelid), layout_.symbol, layout_.date},
                    &node.ps);
    }
    filter_ = call([&] { return ExecInitQual(symbol_filters(plan), &node.ps); });
  }

  const Layout& layout() const { return layout_; }
  ScanOrder order() const { return order_; }

  void use_counter(void* counter) { counter_ = static_cast<pg_atomic_uint64*>(counter); }
  void restart() { started_ = false; }

  TupleTableSlot* next() {
    if (!started_) start();
    const bool backward = ScanDirectionIsBackward(node_.ps.state->es_direction);
    rows_->next(backward ? -step() : step(), node_.ss_ScanTupleSlot);
    return node_.ss_ScanTupleSlot;
  }

 private:
  int step() const { return order_ == ScanOrder::kDescending ? -1 : 1; }

  void start() {
    Relation table = node_.ss_currentRelation;
    if (!rows_) rows_.emplace(table, node_.ps.state->es_snapshot, layout_);
    call([&] { pgstat_count_heap_scan(table); });
    TupleTableSlot* slot = ExecClearTuple(node_.ss_ScanTupleSlot);
    std::fill_n(slot->tts_isnull, slot->tts_tupleDescriptor->natts, true);

    const postgres::InContext context(node_.ps.ps_ExprContext->ecxt_per_tuple_memory);
    KeyRange range = keys_ ? keys_->evaluate(node_.ps.ps_ExprContext) : KeyRange{};
    if (range.days.empty()) range = {std::vector<std::string>(), {}};
    std::vector<std::string> symbols =
        range.symbols ? std::move(*range.symbols) : rows_->all_symbols();
    std::erase_if(symbols, [&](const std::string& symbol) {
      return filter_ != nullptr &&
             !holds_for(filter_, node_, layout_.symbol, postgres::text_datum(symbol));
    });
    if (order_ != ScanOrder::kAny) collate(symbols);
    rows_->start(std::move(symbols), range.days, step(), counter_);
    started_ = true;
  }

  void collate(std::vector<std::string>& symbols) const {
    const Oid collation =
        TupleDescAttr(RelationGetDescr(node_.ss_currentRelation), layout_.symbol - 1)->attcollation;
    const auto precedes = [&](const std::string& a, const std::string& b) {
      return call([&] {
        return varstr_cmp(a.data(), static_cast<int>(a.size()), b.data(),
                          static_cast<int>(b.size()), collation) < 0;
      });
    };
    if (!std::ranges::is_sorted(symbols, precedes)) std::ranges::stable_sort(symbols, precedes);
  }

  ScanState& node_;
  ScanOrder order_;
  Layout layout_;
  std::optional<KeyEvaluator> keys_;
  ExprState* filter_ = nullptr;
  std::optional<RowScan> rows_;
  pg_atomic_uint64* counter_ = nullptr;
  bool started_ = false;
};

struct NodeState {
  CustomScanState base;
  Scanner* scanner;
};

Scanner& scanner_of(void* node) { return *static_cast<NodeState*>(node)->scanner; }

void begin_node(CustomScanState* node, EState* executor, int flags) {
  // Write now: if a cursor's first FETCH did so in a subtransaction, a rollback would lose rows.
  if ((flags & EXEC_FLAG_EXPLAIN_ONLY) == 0) {
    write_pending_for(executor->es_snapshot, RelationGetRelid(node->ss.ss_currentRelation));
  }
  reinterpret_cast<NodeState*>(node)->scanner =
      postgres::make_in<Scanner>(executor->es_query_cxt, node->ss);
}

TupleTableSlot* next_row(ScanState* node) { return scanner_of(node).next(); }

void explain(CustomScanState* node, List* ancestors, ExplainState* state) {
  explain_conditions("Key Cond", key_conditions(plan_of(node->ss)), node, ancestors, state);
  explain_conditions("Symbol Filter", symbol_filters(plan_of(node->ss)), node, ancestors, state);
  List* names = NIL;
  for (const Column& column : scanner_of(node).layout().columns) {
    if (column.type == InvalidOid) continue;
    names =
        lappend(names, pstrdup(postgres::column_name(node->ss.ss_currentRelation, column.number)));
  }
  if (names != NIL) ExplainPropertyList("Columns", names, state);
  if (scanner_of(node).order() == ScanOrder::kDescending) {
    ExplainPropertyText("Scan Direction", "Backward", state);
  }
}

const CustomExecMethods kExecMethods = [] {
  CustomExecMethods methods{};
  methods.CustomName = kName;
  methods.BeginCustomScan = entry_point<begin_node>;
  methods.ExecCustomScan = [](CustomScanState* node) {
    return ExecScan(&node->ss, entry_point<next_row>,
                    [](ScanState*, TupleTableSlot*) { return true; });
  };
  methods.EndCustomScan = [](CustomScanState*) {};
  methods.ReScanCustomScan = [](CustomScanState* node) {
    scanner_of(node).restart();
    ExecScanReScan(&node->ss);
  };
  methods.EstimateDSMCustomScan = [](CustomScanState*, ParallelContext*) {
    return sizeof(pg_atomic_uint64);
  };
  methods.InitializeDSMCustomScan = [](CustomScanState* node, ParallelContext*, void* counter) {
    pg_atomic_init_u64(static_cast<pg_atomic_uint64*>(counter), 0);
    scanner_of(node).use_counter(counter);
  };
  methods.ReInitializeDSMCustomScan = methods.InitializeDSMCustomScan;
  methods.InitializeWorkerCustomScan = [](CustomScanState* node, shm_toc*, void* counter) {
    scanner_of(node).use_counter(counter);
  };
  methods.ExplainCustomScan = explain;
  return methods;
}();

const CustomScanMethods kScanMethods{kName, postgres::create_scan_state<NodeState, kExecMethods>};

}  // namespace

void explain_conditions(const char* label, List* conditions, CustomScanState* node, List* ancestors,
                        ExplainState* state) {
  if (conditions == NIL) return;
  List* context = set_deparse_context_plan(state->deparse_cxt, node->ss.ps.plan, ancestors);
  auto* expression = reinterpret_cast<Node*>(make_ands_explicit(conditions));
  ExplainPropertyText(label, deparse_expression(expression, context, state->verbose, false), state);
}

CustomScan* make_scan_node(List* key_conditions, List* symbol_filters, ScanOrder order) {
  CustomScan* plan = makeNode(CustomScan);
  plan->custom_exprs = lappend(lappend(NIL, key_conditions), symbol_filters);
  plan->custom_private = lappend_int(NIL, static_cast<int>(order));
  plan->methods = &kScanMethods;
  return plan;
}

void register_scan_node() { RegisterCustomScanMethods(&kScanMethods); }

}  // namespace mimsy::fastarray
