// Inserts and updates single rows through the executor.
#include "mimsy/loading/row_writer.h"

#include <algorithm>

namespace mimsy::postgres {

RowWriter::RowWriter(Relation table, std::span<const AttrNumber> given) {
  if (const TriggerDesc* triggers = table->trigdesc;
      triggers != nullptr && (triggers->trig_insert_new_table || triggers->trig_update_new_table ||
                              triggers->trig_update_old_table)) {
    throw Error(sqlstate::kUnsupported, "cannot load a table whose triggers have transition tables")
        .with_hint("Load another table, and copy from it with MERGE.");
  }
  call([&] {
    Bitmapset* updated = nullptr;
    for (const AttrNumber column : given) {
      updated = bms_add_member(updated, column - FirstLowInvalidHeapAttributeNumber);
    }
    result_ = makeNode(ResultRelInfo);
    state_ = compat::executor_for(table, updated, result_);
    state_->es_snapshot = GetActiveSnapshot();
    state_->es_output_cid = GetCurrentCommandId(true);
    row_ = table_slot_create(table, &state_->es_tupleTable);
    old_row_ = table_slot_create(table, &state_->es_tupleTable);
    compat::init_recheck(&recheck_, state_);

    for (AttrNumber column = 1; column <= RelationGetNumberOfAttributes(table); ++column) {
      if (std::ranges::count(given, column) != 0) continue;
      const FormData_pg_attribute* attribute = TupleDescAttr(RelationGetDescr(table), column - 1);
      Node* value = attribute->attisdropped || attribute->attgenerated != 0
                        ? nullptr
                        : build_column_default(table, column);
      defaults_.push_back({column - 1, ExecPrepareExpr(reinterpret_cast<Expr*>(value), state_)});
    }
    AfterTriggerBeginQuery();
    ExecBSInsertTriggers(state_, result_);
    ExecBSUpdateTriggers(state_, result_);
  });
}

void RowWriter::insert() {
  call([&] {
    CHECK_FOR_INTERRUPTS();
    ExprContext* context = GetPerTupleExprContext(state_);
    for (const auto [index, expression] : defaults_) {
      row_->tts_isnull[index] = true;
      if (expression == nullptr) continue;
      row_->tts_values[index] =
          ExecEvalExprSwitchContext(expression, context, &row_->tts_isnull[index]);
    }
    ExecStoreVirtualTuple(row_);
    ExecSimpleRelationInsert(result_, state_, row_);
    ExecClearTuple(row_);
    ResetExprContext(context);
  });
}

void RowWriter::update() {
  call([&] {
    CHECK_FOR_INTERRUPTS();
    for (const Default& other : defaults_) {
      row_->tts_values[other.index] = old_row_->tts_values[other.index];
      row_->tts_isnull[other.index] = old_row_->tts_isnull[other.index];
    }
    ExecStoreVirtualTuple(row_);
    ExecSimpleRelationUpdate(result_, state_, &recheck_, old_row_, row_);
    ExecClearTuple(row_);
    ResetPerTupleExprContext(state_);
  });
}

void RowWriter::finish() {
  call([&] {
    ExecASUpdateTriggers(state_, result_, nullptr);
    ExecASInsertTriggers(state_, result_, nullptr);
    AfterTriggerEndQuery(state_);
    EvalPlanQualEnd(&recheck_);
    ExecResetTupleTable(state_->es_tupleTable, false);
    ExecCloseResultRelations(state_);
    ExecCloseRangeTableRelations(state_);
    FreeExecutorState(state_);
  });
}

}  // namespace mimsy::postgres
