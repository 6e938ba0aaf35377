// What a WHERE clause says about a fastarray table's key.
#include "mimsy/fastarray/key_conditions.h"

#include <algorithm>

#include "mimsy/fastarray/layout.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::fastarray {

using postgres::call;
using postgres::items_of;

namespace {

// `x op y`, or `x op ANY (y)`.
struct Comparison {
  Oid op = InvalidOid;
  Oid collation = InvalidOid;
  Node* left = nullptr;
  Node* right = nullptr;
};

Comparison comparison_in(const Expr* clause) {
  const auto of = [](const auto* node) {
    if (list_length(node->args) != 2) return Comparison{};
    return Comparison{node->opno, node->inputcollid, static_cast<Node*>(linitial(node->args)),
                      static_cast<Node*>(lsecond(node->args))};
  };
  if (IsA(clause, OpExpr)) return of(reinterpret_cast<const OpExpr*>(clause));
  const auto* any = reinterpret_cast<const ScalarArrayOpExpr*>(clause);
  return IsA(clause, ScalarArrayOpExpr) && any->useOr ? of(any) : Comparison{};
}

// The operator's strategy in date's B-tree family, which includes comparisons with timestamps.
int date_strategy(Oid op) {
  return get_op_opfamily_strategy(op,
                                  lookup_type_cache(DATEOID, TYPECACHE_BTREE_OPFAMILY)->btree_opf);
}

// The columns of the table that `node` uses, as pull_varattnos() numbers them.
Bitmapset* columns_in(void* node, KeyColumns key) {
  Bitmapset* columns = nullptr;
  pull_varattnos(static_cast<Node*>(node), key.relation, &columns);
  return columns;
}

bool can_run_early(void* node) {
  return !contain_volatile_functions(static_cast<Node*>(node)) &&
         !contain_subplans(static_cast<Node*>(node));
}

bool is_key_comparison(const Comparison& test, KeyColumns key) {
  if (test.op == InvalidOid || columns_in(test.right, key) != nullptr ||
      !can_run_early(test.right)) {
    return false;
  }
  const AttrNumber column = key_column(test.left, key);
  if (column == key.date) return date_strategy(test.op) != InvalidStrategy;
  return column == key.symbol && test.op == TextEqualOperator && test.collation != InvalidOid &&
         get_collation_isdeterministic(test.collation);
}

// A time zone can put a timestamp up to a week from its date in UTC.
DayRange days_near(Datum value, Oid type) {
  if (type == DATEOID) return {postgres::clamped_day(value), postgres::clamped_day(value)};
  const auto day = static_cast<DateADT>(DatumGetTimestamp(value) / USECS_PER_DAY);
  return {postgres::clamped_day(DateADTGetDatum(day - 8)),
          postgres::clamped_day(DateADTGetDatum(day + 8))};
}

}  // namespace

AttrNumber key_column(const void* expression, KeyColumns key) {
  if (IsA(expression, RelabelType)) {
    return key_column(static_cast<const RelabelType*>(expression)->arg, key);
  }
  const auto* column = static_cast<const Var*>(expression);
  const bool is_key = IsA(expression, Var) && column->varno == key.relation &&
                      (column->varattno == key.symbol || column->varattno == key.date);
  return is_key ? column->varattno : AttrNumber{InvalidAttrNumber};
}

Expr* key_condition(Expr* clause, KeyColumns key) {
  check_stack_depth();
  if (is_andclause(clause) || is_orclause(clause)) {
    List* parts = NIL;
    for (Expr* part : items_of<Expr>(reinterpret_cast<BoolExpr*>(clause)->args)) {
      if (Expr* condition = key_condition(part, key)) {
        parts = lappend(parts, condition);
      } else if (is_orclause(clause)) {
        return nullptr;
      }
    }
    if (parts == NIL) return nullptr;
    return is_orclause(clause) ? make_orclause(parts) : make_ands_explicit(parts);
  }
  const Comparison test = comparison_in(clause);
  if (is_key_comparison(test, key)) return clause;
  if (test.op == InvalidOid || !IsA(clause, OpExpr) ||
      !is_key_comparison({get_commutator(test.op), test.collation, test.right, test.left}, key)) {
    return nullptr;
  }
  auto* commuted = static_cast<OpExpr*>(copyObjectImpl(clause));
  CommuteOpExpr(commuted);
  return &commuted->xpr;
}

bool lists_symbols(const Expr* condition, KeyColumns key) {
  if (!IsA(condition, BoolExpr)) {
    const Node* column = comparison_in(condition).left;
    return column != nullptr && key_column(column, key) == key.symbol;
  }
  const auto parts = items_of<Expr>(reinterpret_cast<const BoolExpr*>(condition)->args);
  const auto lists = [&](const Expr* part) { return lists_symbols(part, key); };
  return is_orclause(condition) ? std::ranges::all_of(parts, lists)
                                : std::ranges::any_of(parts, lists);
}

bool is_only_about(AttrNumber column, Expr* clause, KeyColumns key) {
  int used = 0;
  return bms_get_singleton_member(columns_in(clause, key), &used) &&
         used + FirstLowInvalidHeapAttributeNumber == column && can_run_early(clause);
}

bool holds_for(ExprState* clauses, ScanState& node, AttrNumber column, Datum value) {
  ExprContext* context = node.ps.ps_ExprContext;
  TupleTableSlot* slot = context->ecxt_scantuple = ExecClearTuple(node.ss_ScanTupleSlot);
  set_attribute(slot, column, value, false);
  return call([&] {
    CHECK_FOR_INTERRUPTS();
    ExecStoreVirtualTuple(slot);
    const bool holds = ExecQualAndReset(clauses, context);
    ExecClearTuple(slot);
    return holds;
  });
}

KeyEvaluator::KeyEvaluator(Expr* condition, KeyColumns key, PlanState* node) {
  if (IsA(condition, BoolExpr)) {
    is_or_ = is_orclause(condition);
    for (Expr* part : items_of<Expr>(reinterpret_cast<BoolExpr*>(condition)->args)) {
      parts_.emplace_back(part, key, node);
    }
    return;
  }
  const Comparison test = comparison_in(condition);
  is_array_ = IsA(condition, ScalarArrayOpExpr);
  call([&] {
    Oid left_type = InvalidOid;
    op_input_types(test.op, &left_type, &type_);
    if (key_column(test.left, key) == key.date) strategy_ = date_strategy(test.op);
    value_ = ExecInitExpr(reinterpret_cast<Expr*>(test.right), node);
  });
}

KeyRange KeyEvaluator::compare(ExprContext* context) const {
  Datum value = 0;
  bool null = true;
  Datum* values = &value;
  bool* nulls = &null;
  int count = 1;
  call([&] {
    value = ExecEvalExpr(value_, context, &null);
    if (null || !is_array_) return;
    const TypeCacheEntry* type = lookup_type_cache(type_, 0);
    ArrayType* array = DatumGetArrayTypeP(value);
    deconstruct_array(array, ARR_ELEMTYPE(array), type->typlen, type->typbyval, type->typalign,
                      &values, &nulls, &count);
  });

  if (strategy_ == InvalidStrategy) {
    std::vector<std::string> symbols;
    for (int i = 0; i < count; ++i) {
      if (!nulls[i]) symbols.emplace_back(postgres::text_view(values[i]));
    }
    return {sorted_unique(std::move(symbols)), {}};
  }
  DayRange days = kNoDays;
  for (int i = 0; i < count; ++i) {
    if (nulls[i]) continue;
    const DayRange near = days_near(values[i], type_);
    days = hull(days, overlap({strategy_ < BTEqualStrategyNumber ? kFirstDay : near.first,
                               strategy_ > BTEqualStrategyNumber ? kLastDay : near.last},
                              {}));
  }
  return {{}, days};
}

KeyRange KeyEvaluator::evaluate(ExprContext* context) const {
  if (value_ != nullptr) return compare(context);
  KeyRange result = is_or_ ? KeyRange{std::vector<std::string>(), kNoDays} : KeyRange{};
  for (const KeyEvaluator& part : parts_) {
    KeyRange next = part.evaluate(context);
    result.days = is_or_ ? hull(result.days, next.days) : overlap(result.days, next.days);
    if (!result.symbols || !next.symbols) {
      if (is_or_) result.symbols.reset();
      if (!is_or_ && next.symbols) result.symbols = std::move(next.symbols);
    } else if (is_or_) {
      result.symbols = joined(std::move(*result.symbols), *next.symbols);
    } else {
      std::erase_if(*result.symbols, [&](const std::string& symbol) {
        return !std::ranges::binary_search(*next.symbols, symbol);
      });
    }
  }
  if (is_or_ && result.symbols) result.symbols = sorted_unique(std::move(*result.symbols));
  return result;
}

}  // namespace mimsy::fastarray
