// Offers the planner the node that aggregates a fastarray table by columns, wherever that can do
// all of a query's WHERE and GROUP BY, or DISTINCT. Nothing here has a destructor, so the code
// calls PostgreSQL freely.
#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/aggregate_node.h"
#include "mimsy/fastarray/aggregates.h"
#include "mimsy/fastarray/scan_paths.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {
namespace {

// The node's cost, as a part of what it costs just to scan the rows.
constexpr double kShareOfScanCost = 0.05;

std::optional<GroupBy> grouping_of(const PlannedTable& table, List* clauses) {
  if (clauses == NIL) return GroupBy::kNothing;
  if (list_length(clauses) != 1) return {};
  const Node* key = get_sortgroupclause_expr(static_cast<SortGroupClause*>(linitial(clauses)),
                                             table.planner->processed_tlist);
  if (equal(key, table.date)) return GroupBy::kDate;
  if (equal(key, table.symbol) && get_collation_isdeterministic(table.symbol->varcollid))
    return GroupBy::kSymbol;
  return {};
}

bool take_conditions(const PlannedTable& table, AggregatePlan& plan) {
  for (RestrictInfo* info : postgres::items_of<RestrictInfo>(table.relation->baserestrictinfo)) {
    // A leaky clause could see the symbols or dates that row security hides.
    if (!restriction_is_securely_promotable(info, table.relation)) return false;
    if (is_only_about(table.key.symbol, info->clause, table.key)) {
      plan.symbol_filters = lappend(plan.symbol_filters, info->clause);
    } else if (is_only_about(table.key.date, info->clause, table.key)) {
      plan.date_filters = lappend(plan.date_filters, info->clause);
    } else {
      return false;
    }
    if (Expr* condition = key_condition(info->clause, table.key))
      plan.key_conditions = lappend(plan.key_conditions, condition);
  }
  return true;
}

// Tells whether the node can give all that the expressions use.
bool take_outputs(const PlannedTable& table, List* expressions, AggregatePlan& plan) {
  const Var* key = plan.group == GroupBy::kSymbol ? table.symbol
                   : plan.group == GroupBy::kDate ? table.date
                                                  : nullptr;
  List* used =
      pull_var_clause(reinterpret_cast<Node*>(expressions),
                      PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS | PVC_INCLUDE_PLACEHOLDERS);
  for (Node* node : postgres::items_of<Node>(used)) {
    if (equal(node, key)) continue;
    const auto aggregate =
        IsA(node, Aggref) ? ColumnAggregate::of(*reinterpret_cast<Aggref*>(node)) : std::nullopt;
    if (!aggregate || (key == table.date && aggregate->column() == table.key.date)) return false;
    plan.outputs = lappend(plan.outputs, node);
  }
  return true;
}

Plan* finish_aggregate_plan(PlannerInfo* /*planner*/, RelOptInfo* /*relation*/, CustomPath* path,
                            List* targets, List* /*clauses*/, List* /*children*/) {
  auto* plan = static_cast<Plan*>(copyObjectImpl(linitial(path->custom_private)));
  plan->targetlist = targets;
  return plan;
}

const CustomPathMethods kAggregatePathMethods{"fastarray aggregate", finish_aggregate_plan,
                                              nullptr};

create_upper_paths_hook_type next_upper_hook = nullptr;

void add_aggregate_path(PlannerInfo* planner, UpperRelationKind stage, RelOptInfo* input,
                        RelOptInfo* output, void* extra) {
  if (next_upper_hook != nullptr) next_upper_hook(planner, stage, input, output, extra);
  const Query& query = *planner->parse;
  const bool is_distinct = stage == UPPERREL_DISTINCT;
  if ((stage != UPPERREL_GROUP_AGG && !is_distinct) || input->reloptkind != RELOPT_BASEREL ||
      output->pathlist == NIL || query.groupingSets != NIL || query.hasTargetSRFs ||
      planner->hasPseudoConstantQuals || (is_distinct && query.hasDistinctOn)) {
    return;
  }
  const std::optional<PlannedTable> table = planned_table(planner, input);
  if (!table) return;
  const RangeTblEntry& entry = *planner->simple_rte_array[input->relid];
  const std::optional<GroupBy> group =
      grouping_of(*table, is_distinct ? query.distinctClause : query.groupClause);
  // Only an ordinary scan raises the error for a materialized view that has not been populated.
  if (!group || (entry.relkind == RELKIND_MATVIEW &&
                 !postgres::entry([&] { return postgres::class_of(entry.relid)->relispopulated; })))
    return;

  PathTarget* target = static_cast<Path*>(linitial(output->pathlist))->pathtarget;
  auto* having = is_distinct ? NIL : reinterpret_cast<List*>(query.havingQual);
  AggregatePlan plan{entry.relid, *group, lappend(lappend(NIL, table->symbol), table->date)};
  if (!take_conditions(*table, plan) ||
      !take_outputs(*table, list_concat_copy(target->exprs, having), plan))
    return;
  CustomScan* node = make_aggregate_node(plan);
  node->scan.plan.qual = having;

  CustomPath* custom = makeNode(CustomPath);
  Path& path = custom->path;
  path.pathtype = T_CustomScan;
  path.parent = output;
  path.pathtarget = target;
  path.parallel_safe = output->consider_parallel;
  path.rows = static_cast<Path*>(linitial(output->pathlist))->rows;
  path.startup_cost = input->cheapest_total_path->total_cost * kShareOfScanCost;
  path.total_cost = path.startup_cost + path.rows * cpu_tuple_cost;
  custom->custom_private = lappend(NIL, node);
  custom->methods = &kAggregatePathMethods;
  add_path(output, &path);
}

}  // namespace

void install_aggregate_hook() {
  register_aggregate_node();
  next_upper_hook = std::exchange(create_upper_paths_hook, add_aggregate_path);
}

}  // namespace mimsy::fastarray
