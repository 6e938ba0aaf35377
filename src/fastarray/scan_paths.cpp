// Offers the planner its ways to scan a fastarray table: whole, in parallel, backwards, or once for
// each row of a join. Nothing here has a destructor, so the code calls PostgreSQL freely.
#include "mimsy/fastarray/scan_paths.h"

#include <algorithm>

#include "mimsy/fastarray/access_method.h"
#include "mimsy/fastarray/layout.h"
#include "mimsy/fastarray/scan_node.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {

using postgres::items_of;

namespace {

// The costs of listing a symbol and of opening its runs, in units of cpu_tuple_cost.
constexpr double kListingCost = 3;
constexpr double kOpeningCost = 100;

// The planner chooses the number of workers from heap pages, so rows are converted at this rate.
constexpr double kRowsPerHeapPage = 100;

struct Pushed {
  List* key_conditions = NIL;
  List* symbol_filters = NIL;
  List* choosing_symbols = NIL;  // the conditions of both lists that rule out whole symbols
  bool lists_symbols = false;
};

Pushed push_down(const PlannedTable& table, const List* clauses) {
  Pushed pushed;
  for (RestrictInfo* clause : items_of<RestrictInfo>(clauses)) {
    // Skip leaky clauses, or a user's function could see the symbols that row security hides.
    if (clause->pseudoconstant || !restriction_is_securely_promotable(clause, table.relation))
      continue;
    Expr* condition = key_condition(clause->clause, table.key);
    if (condition != nullptr) pushed.key_conditions = lappend(pushed.key_conditions, condition);
    if (condition != nullptr && lists_symbols(condition, table.key)) {
      pushed.lists_symbols = true;
      pushed.choosing_symbols = lappend(pushed.choosing_symbols, condition);
    } else if (is_only_about(table.key.symbol, clause->clause, table.key)) {
      pushed.symbol_filters = lappend(pushed.symbol_filters, clause->clause);
      pushed.choosing_symbols = lappend(pushed.choosing_symbols, clause->clause);
    }
  }
  // A listed symbol need not exist, and a filter could raise an error on one that is not stored.
  if (pushed.lists_symbols) pushed.symbol_filters = NIL;
  return pushed;
}

Plan* create_plan(PlannerInfo* planner, RelOptInfo* relation, CustomPath* path, List* targets,
                  List* clauses, List* /*children*/) {
  const Pushed pushed = push_down(*planned_table(planner, relation), clauses);
  CustomScan* plan = make_scan_node(pushed.key_conditions, pushed.symbol_filters,
                                    static_cast<ScanOrder>(linitial_int(path->custom_private)));
  plan->scan.scanrelid = relation->relid;
  plan->scan.plan.targetlist = targets;
  plan->scan.plan.qual = extract_actual_clauses(clauses, false);
  plan->flags = path->flags;
  return &plan->scan.plan;
}

const CustomPathMethods kPathMethods{"fastarray", create_plan, nullptr};

// The pathkeys of the scan's order, as far as the query has a use for them.
List* useful_order(const PlannedTable& table, ScanOrder order) {
  if (!has_useful_pathkeys(table.planner, table.relation) ||
      !get_collation_isdeterministic(table.symbol->varcollid)) {
    return NIL;
  }
  List* keys = NIL;
  for (Var* column : {table.symbol, table.date}) {
    const TypeCacheEntry* type =
        lookup_type_cache(column->vartype, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    List* key = compat::order_by(table.planner, column,
                                 order == ScanOrder::kDescending ? type->gt_opr : type->lt_opr,
                                 table.relation->relids);
    if (key == NIL) break;
    if (!EC_MUST_BE_REDUNDANT(static_cast<PathKey*>(linitial(key))->pk_eclass))
      keys = list_concat(keys, key);
  }
  return truncate_useless_pathkeys(table.planner, table.relation, keys);
}

// Sets the path's costs and row estimate, and returns the number of rows that the scan reads.
double set_cost(const PlannedTable& table, Path& path) {
  const RelOptInfo& relation = *table.relation;
  List* clauses = relation.baserestrictinfo;
  if (path.param_info != nullptr) clauses = list_concat_copy(clauses, path.param_info->ppi_clauses);
  const Pushed pushed = push_down(table, clauses);
  const auto selectivity = [&](List* conditions) {
    return clauselist_selectivity(table.planner, conditions, table.key.relation, JOIN_INNER,
                                  nullptr);
  };
  const double symbols = estimate_num_groups(table.planner, lappend(NIL, table.symbol),
                                             relation.tuples, nullptr, nullptr);
  const double symbol_fraction = selectivity(pushed.choosing_symbols);
  const double rows =
      relation.tuples * selectivity(list_concat_copy(pushed.key_conditions, pushed.symbol_filters));
  const double column_fraction = std::min(
      1.0, list_length(relation.reltarget->exprs) / static_cast<double>(relation.max_attr));

  QualCost filter{};
  cost_qual_eval(&filter, clauses, table.planner);
  path.rows = path.param_info != nullptr ? path.param_info->ppi_rows : relation.rows;
  path.startup_cost = filter.startup + path.pathtarget->cost.startup +
                      (pushed.lists_symbols ? 0 : symbols * kListingCost * cpu_tuple_cost);
  path.total_cost =
      path.startup_cost + clamp_row_est(symbols * symbol_fraction) * kOpeningCost * cpu_tuple_cost +
      relation.pages * symbol_fraction * column_fraction * seq_page_cost +
      rows * (cpu_tuple_cost + filter.per_tuple) + path.rows * path.pathtarget->cost.per_tuple;
  return rows;
}

CustomPath* make_path(const PlannedTable& table, Relids outer, ScanOrder order) {
  CustomPath* result = makeNode(CustomPath);
  Path& path = result->path;
  path.pathtype = T_CustomScan;
  path.parent = table.relation;
  path.pathtarget = table.relation->reltarget;
  path.param_info = get_baserel_parampathinfo(table.planner, table.relation,
                                              bms_union(outer, table.relation->lateral_relids));
  path.parallel_safe = table.relation->consider_parallel;
  path.pathkeys = order == ScanOrder::kAny ? NIL : useful_order(table, order);
  result->flags = CUSTOMPATH_SUPPORT_BACKWARD_SCAN | CUSTOMPATH_SUPPORT_PROJECTION;
  result->custom_private =
      lappend_int(NIL, static_cast<int>(path.pathkeys == NIL ? ScanOrder::kAny : order));
  result->methods = &kPathMethods;
  return result;
}

void add_parallel_path(const PlannedTable& table, const CustomPath& whole, double rows_read) {
  if (!table.relation->consider_parallel || whole.path.param_info != nullptr) return;
  const int workers = compute_parallel_worker(table.relation, rows_read / kRowsPerHeapPage, -1,
                                              max_parallel_workers_per_gather);
  if (workers <= 0) return;
  CustomPath* shared = makeNode(CustomPath);
  *shared = whole;
  Path& path = shared->path;
  // The leader's contribution is estimated as PostgreSQL does for its own parallel scans.
  const double processes =
      workers + (parallel_leader_participation ? std::max(0.0, 1 - 0.3 * workers) : 0);
  path.parallel_aware = true;
  path.parallel_workers = workers;
  path.rows = clamp_row_est(path.rows / processes);
  path.total_cost = path.startup_cost + (path.total_cost - path.startup_cost) / processes;
  add_partial_path(table.relation, &path);
}

// The outer relations for parameterized paths: a set for each join clause that gives the key a
// condition, and the union of those sets.
List* useful_outers(const PlannedTable& table) {
  RelOptInfo* relation = table.relation;
  List* clauses = NIL;
  for (RestrictInfo* clause : items_of<RestrictInfo>(relation->joininfo)) {
    if (join_clause_is_movable_to(clause, relation)) clauses = lappend(clauses, clause);
  }
  for (Var* column : {table.symbol, table.date}) {
    if (!relation->has_eclass_joins) break;
    KeyColumns wanted{table.key.relation, column->varattno, column->varattno};
    const auto matches = [](PlannerInfo*, RelOptInfo*, EquivalenceClass*, EquivalenceMember* member,
                            void* key) {
      return key_column(member->em_expr, *static_cast<KeyColumns*>(key)) != InvalidAttrNumber;
    };
    clauses = list_concat(
        clauses, generate_implied_equalities_for_column(table.planner, relation, matches, &wanted,
                                                        relation->lateral_referencers));
  }
  List* outers = NIL;
  Relids all = nullptr;
  for (RestrictInfo* clause : items_of<RestrictInfo>(clauses)) {
    if (key_condition(clause->clause, table.key) == nullptr) continue;
    Relids outer = bms_difference(clause->clause_relids, relation->relids);
    outers = lappend(outers, outer);
    all = bms_union(all, outer);
  }
  return all == nullptr ? NIL : lappend(outers, all);
}

bool is_plain_scan(const RelOptInfo* relation, const RangeTblEntry* entry) {
  const auto is_current_of = [](const RestrictInfo* clause) {
    return IsA(clause->clause, CurrentOfExpr);
  };
  return entry->rtekind == RTE_RELATION && !entry->inh && entry->tablesample == nullptr &&
         !IS_DUMMY_REL(const_cast<RelOptInfo*>(relation)) &&
         std::ranges::none_of(items_of<RestrictInfo>(relation->baserestrictinfo), is_current_of);
}

set_rel_pathlist_hook_type next_hook = nullptr;

void replace_paths(PlannerInfo* planner, RelOptInfo* relation, Index index, RangeTblEntry* entry) {
  if (next_hook != nullptr) next_hook(planner, relation, index, entry);
  const std::optional<PlannedTable> table = planned_table(planner, relation);
  if (!table) return;
  relation->partial_pathlist = NIL;
  relation->pathlist = NIL;
  create_tidscan_paths(planner, relation);
  // Keep a TID scan as the only path, since only a fetch by ctid follows a row that has moved.
  for (const Path* path : items_of<Path>(relation->pathlist)) {
    if (bms_equal(PATH_REQ_OUTER(path), relation->lateral_relids)) return;
  }

  const auto offer = [&](CustomPath* path) {
    const double rows_read = set_cost(*table, path->path);
    if (linitial_int(path->custom_private) != static_cast<int>(ScanOrder::kDescending)) {
      add_parallel_path(*table, *path, rows_read);
    }
    add_path(relation, &path->path);
  };
  offer(make_path(*table, nullptr, ScanOrder::kAscending));
  if (CustomPath* path = make_path(*table, nullptr, ScanOrder::kDescending);
      path->path.pathkeys != NIL)
    offer(path);
  for (Relids outer : items_of<Bitmapset>(useful_outers(*table)))
    offer(make_path(*table, outer, ScanOrder::kAny));
}

}  // namespace

std::optional<PlannedTable> planned_table(PlannerInfo* planner, RelOptInfo* relation) {
  if (!is_plain_scan(relation, planner->simple_rte_array[relation->relid])) return {};
  return postgres::entry([&]() -> std::optional<PlannedTable> {
    const postgres::OpenRelation table(planner->simple_rte_array[relation->relid]->relid, NoLock);
    if (!is_fastarray(table)) return {};
    const Layout layout(RelationGetDescr(table));
    const KeyColumns key{static_cast<int>(relation->relid), layout.symbol, layout.date};
    const auto column = [&](AttrNumber number) {
      const FormData_pg_attribute* attribute = TupleDescAttr(RelationGetDescr(table), number - 1);
      return postgres::call([&] {
        return makeVar(key.relation, number, attribute->atttypid, attribute->atttypmod,
                       attribute->attcollation, 0);
      });
    };
    return PlannedTable{planner, relation, key, column(key.symbol), column(key.date)};
  });
}

void install_planner_hook() {
  register_scan_node();
  next_hook = std::exchange(set_rel_pathlist_hook, replace_paths);
}

}  // namespace mimsy::fastarray
