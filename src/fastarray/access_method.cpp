// The fastarray table access method: its handler, its slots, and what it refuses.
#include "mimsy/fastarray/access_method.h"

#include "mimsy/pg/boundary.h"
#include "mimsy/pg/relation.h"

namespace mimsy::fastarray {
namespace {

// Virtual slots whose copies keep their ctid. ANALYZE sorts its sample by ctid, and a subscription
// uses the ctid to name the row that it changes.
const TupleTableSlotOps* slot_callbacks(Relation /*table*/) {
  static const TupleTableSlotOps operations = [] {
    TupleTableSlotOps result = TTSOpsVirtual;
    result.copy_heap_tuple = [](TupleTableSlot* slot) {
      HeapTuple tuple = TTSOpsVirtual.copy_heap_tuple(slot);
      tuple->t_self = slot->tts_tid;
      return tuple;
    };
    result.copyslot = [](TupleTableSlot* to, TupleTableSlot* from) {
      TTSOpsVirtual.copyslot(to, from);
      to->tts_tid = from->tts_tid;
    };
    // From PostgreSQL 18 a subscription reads the row's xmin, to see whether another origin wrote
    // the row. A virtual slot has no xmin, so the row is reported as frozen.
    result.getsysattr = [](TupleTableSlot* slot, int column, bool* is_null) {
      if (!IsLogicalWorker()) return TTSOpsVirtual.getsysattr(slot, column, is_null);
      *is_null = false;
      return TransactionIdGetDatum(FrozenTransactionId);
    };
    return result;
  }();
  return &operations;
}

struct Refusal {
  const char* what;
  const char* hint;
};

constexpr Refusal kIndexes{
    "indexes", "The symbol and date are a unique key already, with no index or constraint."};
constexpr Refusal kOnConflict{"ON CONFLICT", "Use MERGE, or mimsy.load()."};

template <const Refusal& refusal, class Result, class... Parameters>
void refuse(Result (*&callback)(Parameters...)) {
  callback = [](Parameters...) -> Result {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("fastarray tables do not support %s", refusal.what),
            errhint("%s", refusal.hint));
  };
}

TableAmRoutine make_routine() {
  TableAmRoutine routine{};
  routine.type = T_TableAmRoutine;
  routine.slot_callbacks = slot_callbacks;
  add_scan_callbacks(routine);
  add_modify_callbacks(routine);
  add_maintenance_callbacks(routine);
  refuse<kIndexes>(routine.index_build_range_scan);
  refuse<kIndexes>(routine.index_validate_scan);
  refuse<kIndexes>(routine.index_fetch_begin);
  refuse<kIndexes>(routine.index_fetch_reset);
  refuse<kIndexes>(routine.index_fetch_end);
  refuse<kIndexes>(routine.index_fetch_tuple);
  refuse<kIndexes>(routine.index_delete_tuples);
  refuse<kOnConflict>(routine.tuple_insert_speculative);
  refuse<kOnConflict>(routine.tuple_complete_speculative);
  return routine;
}

const TableAmRoutine* routine() {
  static const TableAmRoutine instance = make_routine();
  return &instance;
}

}  // namespace

bool is_fastarray(Relation relation) { return relation->rd_tableam == routine(); }

bool is_fastarray(Oid relation) {
  const Oid method = postgres::class_of(relation).value_or(FormData_pg_class{}).relam;
  return method != InvalidOid &&
         method == postgres::call([] { return get_table_am_oid("fastarray", true); });
}

void raise_index_refusal() { routine()->index_fetch_begin(nullptr); }

void raise_on_conflict() { routine()->tuple_complete_speculative(nullptr, nullptr, 0, false); }

}  // namespace mimsy::fastarray

MIMSY_FUNCTION(fastarray_handler) { return PointerGetDatum(mimsy::fastarray::routine()); }
