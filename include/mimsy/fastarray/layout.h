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
  size_t index;                 // the position among a run's columns
  Oid type;                     // InvalidOid once dropped
  std::optional<Cell> missing;  // the value in rows that were stored before the column was added

  CellType cell_type() const {
    return type == FLOAT8OID || type == FLOAT4OID ? CellType::kFloat : CellType::kInteger;
  }
  Cell to_cell(Datum datum) const;
  void set(TupleTableSlot* slot, std::optional<Cell> cell) const;
};

// Runs store every attribute but the key, in order, and dropped attributes keep their places. A
// reader may erase from `columns` the ones that it does not need.
struct Layout {
  // Throws unless there is one text column, one date column, and otherwise only integers or floats.
  explicit Layout(TupleDesc attributes);

  std::vector<CellType> cell_types() const;

  // The key of a row that is being written.
  std::pair<std::string_view, Day> key_of(TupleTableSlot* slot) const;
  // Copies the slot's values into the last row of `rows`.
  void copy_cells(TupleTableSlot* slot, Rows& rows) const;
  void fill(TupleTableSlot* slot, Datum symbol_text, const Rows& rows, size_t row) const;

  AttrNumber symbol = InvalidAttrNumber;
  AttrNumber date = InvalidAttrNumber;
  std::vector<Column> columns;
};

}  // namespace mimsy::fastarray
