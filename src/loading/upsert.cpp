// Adds or changes a table's rows: directly, or through the executor where it has rules of its own.
#include "mimsy/loading/upsert.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "mimsy/fastarray/future_columns.h"
#include "mimsy/fastarray/pending.h"
#include "mimsy/fastarray/row_id.h"
#include "mimsy/fastarray/run_columns.h"
#include "mimsy/fastarray/runs.h"
#include "mimsy/loading/load_target.h"
#include "mimsy/pg/datums.h"
#include "mimsy/pg/privileges.h"
#include "mimsy/text.h"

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

namespace {

using fastarray::Cell;
using fastarray::Column;
using packing::Rows;

bool fits(double number, Oid type) {
  if (type == FLOAT8OID || std::isnan(number)) return true;
  if (type == FLOAT4OID) return std::abs(number) <= FLT_MAX;
  // From 2^53 on, the number may already have been rounded.
  const double limit = type == INT2OID ? 0x1p15 : type == INT4OID ? 0x1p31 : 0x1p53;
  return number == std::floor(number) && number < limit &&
         number + (type == INT8OID ? 0 : 1) > -limit;
}

Cell converted(Cell cell, Oid type) {
  if (type == FLOAT8OID) return cell;
  const auto number = std::bit_cast<double>(cell);
  return type == FLOAT4OID ? std::bit_cast<Cell>(double{static_cast<float>(number)})
                           : static_cast<int64_t>(number);
}

}  // namespace

struct Upserter::Edits {
  struct Replaced {
    size_t row;  // of `rows`
    ItemPointerData id;
  };

  Rows rows;  // new and changed, with all the table's columns
  Rows old;   // one for each of `replaced`
  std::vector<Replaced> replaced;
};

Upserter::Upserter(Relation table, std::span<const std::string> columns)
    : table_(table), layout_(fastarray::layout_for_writing(table)) {
  const std::vector<TargetColumn> stored = target_columns(table);
  std::vector<AttrNumber> numbers{layout_.symbol, layout_.date};
  others_.resize(layout_.columns.size());
  std::iota(others_.begin(), others_.end(), 0);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (feed::is_action(columns[i])) continue;
    const auto found =
        std::ranges::find_if(stored, std::bind_front(same_word, columns[i]), &TargetColumn::name);
    if (found == stored.end()) {
      throw Error(sqlstate::kTypeMismatch, R"(column "{}" of "{}" is not numeric)", columns[i],
                  name_of(table));
    }
    given_.push_back({i, found->column});
    numbers.push_back(found->column.number);
    std::erase(others_, found->column.index);
  }
  is_alike_ = others_.empty() && given_.size() == columns.size() &&
              std::ranges::all_of(given_, [](const Given& given) {
                return given.in_file == given.column.index && given.column.type == FLOAT8OID;
              });
  // This flushes other statements' pending rows, so that the file is compared with them too.
  fastarray::current_batch(table);
  if (needs_executor(table)) writer_.emplace(table, numbers);
}

void Upserter::reject_unstorable_rows(feed::Stock& stock, feed::BadRows& bad_rows) const {
  const Rows& rows = stock.rows;
  const int32 width =
      TupleDescAttr(RelationGetDescr(table_), layout_.symbol - 1)->atttypmod - VARHDRSZ;
  Rows kept(rows.columns());
  if (width >= 0 && pg_mbstrlen(stock.symbol.c_str()) > width) {
    bad_rows.add(rows.tag(0), fmt::format("its symbol is longer than {} characters", width),
                 rows.size());
  } else if (std::ranges::all_of(
                 given_, [](const Given& given) { return given.column.type == FLOAT8OID; })) {
    return;
  } else {
    for (size_t row = 0; row < rows.size(); ++row) {
      const auto misfit = std::ranges::find_if(given_, [&](const Given& given) {
        return !fits(rows.number(row, given.in_file), given.column.type);
      });
      if (misfit == given_.end()) {
        kept.append(rows.words(row));
        continue;
      }
      bad_rows.add(
          rows.tag(row),
          fmt::format("column \"{}\": {} does not fit type {}",
                      column_name(table_, misfit->column.number), rows.number(row, misfit->in_file),
                      call([&] { return format_type_be(misfit->column.type); })));
    }
  }
  stock.rows = std::move(kept);
}

// `stored` is null for a new row.
void Upserter::add_row(Edits& edits, const Rows& file, size_t row, const Rows* stored,
                       size_t index) const {
  if (is_alike_) return edits.rows.append_untagged(file.words(row));
  const size_t added = edits.rows.add(file.day(row));
  for (const auto& [in_file, column] : given_) {
    if (const std::optional<Cell> cell = file.cell(row, in_file))
      edits.rows.set(added, column.index, converted(*cell, column.type));
  }
  for (size_t i = 0; stored != nullptr && i < others_.size(); ++i) {
    if (const std::optional<Cell> cell = stored->cell(index, others_[i]))
      edits.rows.set(added, others_[i], *cell);
  }
}

void Upserter::add(const feed::Stock& stock) {
  const Rows& file = stock.rows;
  Edits edits{Rows(layout_.columns.size()), Rows(layout_.columns.size()), {}};
  edits.rows.reserve(file.size());
  size_t row = 0;
  // A row may hold only a split or a dividend.
  const auto has_price = [&] {
    return std::ranges::any_of(
        given_, [&](const Given& given) { return file.cell(row, given.in_file).has_value(); });
  };
  const auto add_new_rows_before = [&](Day day) {
    for (; row < file.size() && file.day(row) < day; ++row) {
      if (has_price()) add_row(edits, file, row, nullptr, 0);
    }
  };

  fastarray::Store store(table_, RowExclusiveLock);
  const DayRange range = file.day_range();
  const std::vector<fastarray::Run> runs = find_runs(store, stock.symbol, range, SnapshotSelf);
  for (const auto& [run, begin, end] : segments_of(runs, range)) {
    const Rows stored = read_rows(store, layout_, *run, begin, end);
    for (size_t index = 0; index < stored.size(); ++index) {
      add_new_rows_before(stored.day(index));
      if (row == file.size() || file.day(row) != stored.day(index) || !has_price()) continue;
      const bool is_same = std::ranges::all_of(given_, [&](const Given& given) {
        const std::optional<Cell> cell = file.cell(row, given.in_file);
        return stored.cell(index, given.column.index) ==
               (cell ? std::optional(converted(*cell, given.column.type)) : cell);
      });
      if (is_same) {
        ++counts_.unchanged;
      } else {
        edits.replaced.push_back(
            {edits.rows.size(), fastarray::row_id(run->place(), begin + index)});
        edits.old.append(stored.words(index));
        add_row(edits, file, row, &stored, index);
      }
      ++row;
    }
  }
  add_new_rows_before(kLastDay + 1);

  if (edits.rows.empty()) return;
  if (!edits.replaced.empty()) require_privilege(table_->rd_id, ACL_UPDATE);
  counts_.changed += std::ssize(edits.replaced);
  counts_.added += static_cast<int64_t>(edits.rows.size() - edits.replaced.size());
  return writer_ ? write_through_executor(stock.symbol, edits)
                 : write_directly(stock.symbol, edits);
}

void Upserter::write_directly(const std::string& symbol, Edits& edits) {
  fastarray::Batch& batch = fastarray::current_batch(table_);
  for (size_t i = 0; i < edits.old.size(); ++i) batch.remove(symbol, edits.old.day(i));
  call([&] {
    pgstat_count_heap_insert(table_, static_cast<int64>(edits.rows.size() - edits.old.size()));
    for (size_t i = 0; i < edits.old.size(); ++i) compat::count_update(table_);
  });
  batch.added().add(symbol, std::move(edits.rows));
  fastarray::limit_batch_memory();
}

void Upserter::write_through_executor(const std::string& symbol, const Edits& edits) {
  const Datum name = text_datum(symbol);
  size_t next = 0;
  for (size_t row = 0; row < edits.rows.size(); ++row) {
    layout_.fill(writer_->row(), name, edits.rows, row);
    ExecClearTuple(writer_->row());
    if (next == edits.replaced.size() || edits.replaced[next].row != row) {
      writer_->insert();
      continue;
    }
    layout_.fill(writer_->old_row(), name, edits.old, next);
    writer_->old_row()->tts_tid = edits.replaced[next++].id;
    writer_->update();
  }
}

feed::Counts Upserter::finish() {
  fastarray::write_pending(RelationGetRelid(table_));
  if (writer_) writer_->finish();
  return counts_;
}

}  // namespace mimsy::postgres
