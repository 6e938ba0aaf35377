// The plan node that gives a fastarray table's aggregates.
#include "mimsy/fastarray/aggregate_node.h"

#include <map>

#include "mimsy/fastarray/aggregates.h"
#include "mimsy/fastarray/column_reader.h"
#include "mimsy/fastarray/directory.h"
#include "mimsy/fastarray/key_conditions.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/scan_node.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/scan_state.h"

namespace mimsy::fastarray {
namespace aggregate_node {
namespace {

using postgres::call;
using postgres::entry_point;

constexpr const char* kName = "fastarray aggregate";
constexpr auto kSymbol = static_cast<AttrNumber>(GroupBy::kSymbol);
constexpr auto kDate = static_cast<AttrNumber>(GroupBy::kDate);

AggregatePlan plan_of(const ScanState& node) {
  const auto& plan = *reinterpret_cast<const CustomScan*>(node.ps.plan);
  const auto conditions = [&](int i) { return static_cast<List*>(list_nth(plan.custom_exprs, i)); };
  return {linitial_oid(plan.custom_private),
          static_cast<GroupBy>(lsecond_oid(plan.custom_private)),
          plan.custom_scan_tlist,
          conditions(0),
          conditions(1),
          conditions(2)};
}

class Aggregator {
 public:
  Aggregator(ScanState& node, Relation table)
      : node_(node),
        plan_(plan_of(node)),
        layout_(RelationGetDescr(table)),
        store_(lock_store(table, AccessShareLock)),
        symbol_filter_(call([&] { return ExecInitQual(plan_.symbol_filters, &node.ps); })),
        date_filter_(call([&] { return ExecInitQual(plan_.date_filters, &node.ps); })) {
    if (plan_.key_conditions != NIL) {
      keys_.emplace(call([&] { return make_ands_explicit(plan_.key_conditions); }),
                    KeyColumns{INDEX_VAR, kSymbol, kDate}, &node.ps);
    }
    for (const TargetEntry* output :
         postgres::items_of<TargetEntry>(plan_.outputs).subspan(kDate)) {
      aggregates_.push_back(
          *call([&] { return ColumnAggregate::of(*reinterpret_cast<Aggref*>(output->expr)); }));
    }
  }

  void restart() { next_.reset(); }

  TupleTableSlot* next() {
    const postgres::InContext context(node_.ps.ps_ExprContext->ecxt_per_tuple_memory);
    TupleTableSlot* slot = ExecClearTuple(node_.ss_ScanTupleSlot);
    std::fill_n(slot->tts_isnull, slot->tts_tupleDescriptor->natts, true);
    if (!next_) start();
    size_t group = 0;
    if (plan_.group == GroupBy::kSymbol) {
      start_tallies();
      Store store(store_);
      while (*next_ < symbols_.size() && !add(store, symbols_[*next_])) ++*next_;
      if (*next_ == symbols_.size()) return slot;
      set_attribute(slot, kSymbol, postgres::text_datum(symbols_[(*next_)++]), false);
    } else {
      if (*next_ == groups_at_once()) return slot;
      group = (*next_)++;
      if (plan_.group == GroupBy::kDate)
        set_attribute(slot, kDate, postgres::date_datum(dates_[group]), false);
    }
    for (size_t i = 0; i < aggregates_.size(); ++i)
      aggregates_[i].store(tallies_[i][group], slot, static_cast<AttrNumber>(kDate + 1 + i));
    return ExecStoreVirtualTuple(slot);
  }

 private:
  // Chooses the symbols and the days, from the runs' headers. Only groups by symbol are left to be
  // worked out one at a time.
  void start() {
    KeyRange range = keys_ ? keys_->evaluate(node_.ps.ps_ExprContext) : KeyRange{};
    if (range.days.empty()) range.symbols.emplace();
    range_ = range.days;
    Store store(store_);
    symbols_ = range.symbols ? *range.symbols : runs_.symbols(store, snapshot());
    // A listed symbol need not exist, and a filter could raise an error on one that is not stored.
    std::erase_if(symbols_, [&](const std::string& symbol) {
      return symbol_filter_ != nullptr &&
             ((range.symbols && runs_.find(store, symbol, snapshot())->days.empty()) ||
              !holds_for(symbol_filter_, node_, kSymbol, postgres::text_datum(symbol)));
    });
    if (date_filter_ != nullptr || plan_.group == GroupBy::kDate) choose_days(store);
    start_tallies();
    if (plan_.group != GroupBy::kSymbol) {
      for (const std::string& symbol : symbols_) add(store, symbol);
    }
    next_ = 0;
  }

  void choose_days(Store& store) {
    Days stored;
    for (const std::string& symbol : symbols_) {
      postgres::check_for_interrupts();
      stored = stored | runs_.find(store, symbol, snapshot())->days.between(range_);
    }
    dates_ = stored.list();
    std::erase_if(dates_, [&](Day day) {
      return !holds_for(date_filter_, node_, kDate, postgres::date_datum(day));
    });
    days_ = Days::of(dates_);
  }

  size_t groups_at_once() const { return plan_.group == GroupBy::kDate ? dates_.size() : 1; }

  void start_tallies() {
    tallies_.resize(aggregates_.size());
    for (std::vector<Tally>& tallies : tallies_) tallies.assign(groups_at_once(), {});
  }

  // Tells whether the symbol has any row that counts.
  bool add(Store& store, const std::string& symbol) {
    postgres::check_for_interrupts();
    const SymbolRuns& runs = *runs_.find(store, symbol, snapshot());
    const Days days = days_ ? runs.days & *days_ : runs.days.between(range_);
    if (days.empty()) return false;
    std::map<AttrNumber, Series> by_column;
    for (size_t i = 0; i < aggregates_.size(); ++i) {
      const ColumnAggregate& aggregate = aggregates_[i];
      const auto column = std::ranges::find(layout_.columns, aggregate.column(), &Column::number);
      const bool is_stored = column != layout_.columns.end();
      if (plan_.group != GroupBy::kDate && !is_stored) {
        aggregate.add_days(days, tallies_[i][0]);
        continue;
      }
      const auto [place, is_new] = by_column.try_emplace(aggregate.column());
      Series& cells = place->second;
      // By date, only a count can be without a stored column, and any cells will do for it.
      if (is_new) {
        cells = is_stored ? read_cells(store, runs, *column, days)
                          : Series{days, Values(days.size(), 0)};
      }
      if (plan_.group == GroupBy::kDate) {
        aggregate.add_cells(cells.values, days_->mark(cells.days), tallies_[i].data());
      } else {
        aggregate.add_cells(cells.values, tallies_[i][0]);
      }
    }
    return true;
  }

  Series read_cells(Store& store, const SymbolRuns& runs, const Column& column, const Days& days) {
    const PartialSeries found = read_series(store, runs, column, {days.range()}, ReadAs::kCells);
    if (const SymbolRuns* next = runs_.next())
      prefetch_series(*next, column.index, {range_}, &store);
    return found.series.only_on(days);
  }

  Snapshot snapshot() const { return node_.ps.state->es_snapshot; }

  ScanState& node_;
  AggregatePlan plan_;
  Layout layout_;
  StoreId store_;
  ExprState* symbol_filter_;
  ExprState* date_filter_;
  std::optional<KeyEvaluator> keys_;
  std::vector<ColumnAggregate> aggregates_;
  RunFinder runs_;

  std::vector<std::string> symbols_;
  DayRange range_;
  // The days that pass, as a set and as a list, if the plan filters dates or groups by them.
  std::optional<Days> days_;
  std::vector<Day> dates_;
  std::vector<std::vector<Tally>> tallies_;  // by aggregate, and then by group
  std::optional<size_t> next_;               // the next symbol or group, once it has started
};

struct NodeState {
  CustomScanState base;
  Aggregator* aggregator;
};

Aggregator& aggregator_of(void* node) { return *static_cast<NodeState*>(node)->aggregator; }

void begin_node(CustomScanState* node, EState* executor, int flags) {
  if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0) return;
  const postgres::OpenRelation table(plan_of(node->ss).table, AccessShareLock);
  write_pending_for(executor->es_snapshot, table->rd_id);
  call([&] { pgstat_count_heap_scan(static_cast<Relation>(table)); });
  reinterpret_cast<NodeState*>(node)->aggregator =
      postgres::make_in<Aggregator>(executor->es_query_cxt, node->ss, table);
}

TupleTableSlot* next_row(ScanState* node) { return aggregator_of(node).next(); }

void explain(CustomScanState* node, List* ancestors, ExplainState* state) {
  const AggregatePlan plan = plan_of(node->ss);
  ExplainPropertyText("Table", get_rel_name(plan.table), state);
  if (plan.group != GroupBy::kNothing) {
    const auto* key =
        static_cast<TargetEntry*>(list_nth(plan.outputs, static_cast<int>(plan.group) - 1));
    ExplainPropertyText("Group Key",
                        get_attname(plan.table, reinterpret_cast<Var*>(key->expr)->varattno, false),
                        state);
  }
  explain_conditions("Symbol Filter", plan.symbol_filters, node, ancestors, state);
  explain_conditions("Date Filter", plan.date_filters, node, ancestors, state);
}

const CustomExecMethods kExecMethods = [] {
  CustomExecMethods methods{};
  methods.CustomName = kName;
  methods.BeginCustomScan = entry_point<begin_node>;
  methods.ExecCustomScan = [](CustomScanState* node) {
    // When an UPDATE tests a changed row again, a scan of no one table is asked for its rows
    // through this second function.
    return ExecScan(&node->ss, entry_point<next_row>, [](ScanState* scan, TupleTableSlot*) {
      return !TTS_EMPTY(entry_point<next_row>(scan));
    });
  };
  methods.EndCustomScan = [](CustomScanState*) {};
  methods.ReScanCustomScan = [](CustomScanState* node) { aggregator_of(node).restart(); };
  methods.ExplainCustomScan = explain;
  return methods;
}();

const CustomScanMethods kScanMethods{kName, postgres::create_scan_state<NodeState, kExecMethods>};

}  // namespace
}  // namespace aggregate_node

CustomScan* make_aggregate_node(const AggregatePlan& plan) {
  CustomScan* node = makeNode(CustomScan);
  node->custom_scan_tlist = add_to_flat_tlist(NIL, plan.outputs);
  for (List* conditions : {plan.key_conditions, plan.symbol_filters, plan.date_filters})
    node->custom_exprs = lappend(node->custom_exprs, conditions);
  node->custom_private = lappend_oid(lappend_oid(NIL, plan.table), static_cast<Oid>(plan.group));
  node->methods = &aggregate_node::kScanMethods;
  return node;
}

void register_aggregate_node() { RegisterCustomScanMethods(&aggregate_node::kScanMethods); }

}  // namespace mimsy::fastarray
