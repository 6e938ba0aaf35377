// Running SQL from C++.
#include "mimsy/pg/cursor.h"

#include "mimsy/pg/datums.h"
#include "mimsy/pg/snapshots.h"

namespace mimsy::postgres {

PlannedSql::PlannedSql(const std::string& sql, Oid parameter)
    : text(call([&] { return pstrdup(sql.c_str()); })), parameter_type(parameter), plan(call([&] {
        auto* parsed = static_cast<RawStmt*>(linitial(pg_parse_query(text)));
        List* analyzed = pg_analyze_and_rewrite_fixedparams(
            parsed, text, &parameter, parameter == InvalidOid ? 0 : 1, nullptr);
        return pg_plan_query(static_cast<Query*>(linitial(analyzed)), text, 0, nullptr);
      })) {}

Cursor::Cursor(const PlannedSql& sql, Datum parameter, int flags) {
  for (int i = 0; i < list_length(sql.plan->relationOids); ++i) {
    require_current(list_nth_oid(sql.plan->relationOids, i));
  }
  call([&] {
    ParamListInfo parameters = sql.parameter_type == InvalidOid ? nullptr : makeParamList(1);
    if (parameters != nullptr) parameters->params[0] = {parameter, false, 0, sql.parameter_type};
    query_ = CreateQueryDesc(sql.plan, sql.text, GetActiveSnapshot(), InvalidSnapshot,
                             None_Receiver, parameters, nullptr, 0);
    ExecutorStart(query_, flags | EXEC_FLAG_SKIP_TRIGGERS);
  });
}

TupleTableSlot* Cursor::next() {
  const InContext context(query_->estate->es_query_cxt);
  return call([&]() -> TupleTableSlot* {
    TupleTableSlot* slot = ExecProcNode(query_->planstate);
    if (TupIsNull(slot)) return nullptr;
    slot_getallattrs(slot);
    return slot;
  });
}

void Cursor::close() {
  call([&] {
    if ((query_->estate->es_top_eflags & EXEC_FLAG_EXPLAIN_ONLY) == 0) ExecutorFinish(query_);
    ExecutorEnd(query_);
    FreeQueryDesc(query_);
  });
}

void for_each_row(const std::string& sql,
                  const std::function<void(const Datum* values, const bool* nulls)>& visit) {
  const ScratchContext scratch;
  Cursor cursor(sql);
  while (const TupleTableSlot* row = cursor.next()) visit(row->tts_values, row->tts_isnull);
  cursor.close();
}

std::vector<int64> execute(const std::string& sql, std::vector<Datum> parameters) {
  std::vector<Oid> types(parameters.size(), TEXTARRAYOID);
  const SPITupleTable* table = call([&] {
    SPI_connect();
    const int result = SPI_execute_with_args(sql.c_str(), static_cast<int>(types.size()),
                                             types.data(), parameters.data(), nullptr, false, 0);
    if (result < 0) elog(ERROR, "could not run SQL: %s", SPI_result_code_string(result));
    return SPI_processed == 0 ? nullptr : SPI_tuptable;
  });
  std::vector<int64> row(table == nullptr ? 0 : table->tupdesc->natts);
  call([&] {
    bool null = false;
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = DatumGetInt64(
          SPI_getbinval(table->vals[0], table->tupdesc, static_cast<int>(i) + 1, &null));
    }
    SPI_finish();
  });
  return row;
}

}  // namespace mimsy::postgres
