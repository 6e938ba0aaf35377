// The shape of a fastarray table, and how its columns map to cells.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "mimsy/packing/rows.h"
#include "mimsy/pg/compat.h"

namespace mimsy::fastarray {

using packing::Cell;
using packing::CellType;
using packing::Rows;

inline void set_attribute(TupleTableSlot* slot, AttrNumber number, Datum value, bool null) {
  slot->tts_values[number - 1] = value;
  slot->tts_isnull[number - 1] = null;
}

struct Column {
  AttrNumber number;
  size_t index;                 // among a run's columns
  Oid type;                     // InvalidOid once dropped
  std::optional<Cell> missing;  // for rows that are older than the column

  CellType cell_type() const {
    return type == FLOAT8OID || type == FLOAT4OID ? CellType::kFloat : CellType::kInteger;
  }
  Cell to_cell(Datum datum) const;
  void set(TupleTableSlot* slot, std::optional<Cell> cell) const;
};

// Runs store every attribute but the key, in order. Dropped ones keep their places. A reader may
// remove the columns that it does not need.
struct Layout {
  // Refuses any other shape.
  explicit Layout(TupleDesc attributes);

  std::vector<CellType> cell_types() const;

  // The key of a row that is being written.
  std::pair<std::string_view, Day> key_of(TupleTableSlot* slot) const;
  // Sets the cells of the last of `rows`.
  void copy_cells(TupleTableSlot* slot, Rows& rows) const;
  void fill(TupleTableSlot* slot, Datum symbol_text, const Rows& rows, size_t row) const;

  AttrNumber symbol = InvalidAttrNumber;
  AttrNumber date = InvalidAttrNumber;
  std::vector<Column> columns;
};

}  // namespace mimsy::fastarray
