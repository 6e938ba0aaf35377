// The shape of a fastarray table, and how its columns map to cells.
#include "mimsy/fastarray/layout.h"

#include <cmath>

#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::fastarray {

using postgres::call;

namespace {

constexpr Cell kDoubleExponent = Cell{0x7ff} << 52;
constexpr uint32_t kFloatExponent = 0xffU << 23;
constexpr uint32_t kFloatFraction = (1U << 23) - 1;

// A real is stored as the equal double. A NaN is widened bitwise, since the CPU may alter its bits.
Cell widen(float value) {
  if (!std::isnan(value)) return std::bit_cast<Cell>(double{value});
  const Cell bits = std::bit_cast<uint32_t>(value);
  return (bits >> 31 << 63) | kDoubleExponent | (bits & kFloatFraction) << 29;
}

float narrow(Cell cell) {
  const auto value = std::bit_cast<double>(cell);
  if (!std::isnan(value)) return static_cast<float>(value);
  return std::bit_cast<float>(
      static_cast<uint32_t>((cell >> 63 << 31) | kFloatExponent | ((cell >> 29) & kFloatFraction)));
}

bool is_number(Oid type) {
  return type == INT2OID || type == INT4OID || type == INT8OID || type == FLOAT4OID ||
         type == FLOAT8OID;
}

[[noreturn]] void refuse_shape(Error error) {
  throw std::move(error).with_hint(
      "A fastarray table has one text column and one date column, which are its key. The others "
      "are smallint, integer, bigint, real or double precision.");
}

std::optional<Cell> missing_cell(TupleDesc attributes, const Column& column) {
  if (!TupleDescAttr(attributes, column.number - 1)->atthasmissing ||
      attributes->constr == nullptr) {
    return {};
  }
  bool null = true;
  const Datum value = call([&] { return getmissingattr(attributes, column.number, &null); });
  return null ? std::nullopt : std::optional(column.to_cell(value));
}

}  // namespace

Cell Column::to_cell(Datum datum) const {
  switch (type) {
    case FLOAT8OID: return std::bit_cast<Cell>(DatumGetFloat8(datum));
    case FLOAT4OID: return widen(DatumGetFloat4(datum));
    case INT8OID: return DatumGetInt64(datum);
    case INT4OID: return DatumGetInt32(datum);
    default: return DatumGetInt16(datum);
  }
}

void Column::set(TupleTableSlot* slot, std::optional<Cell> cell) const {
  static_assert(FLOAT8PASSBYVAL, "Mimsy needs a 64-bit PostgreSQL");
  // Except for a real, a datum has the same bits as the cell: a sign-extended integer or a double.
  const Cell bits = cell.value_or(0);
  set_attribute(slot, number, type == FLOAT4OID ? Float4GetDatum(narrow(bits)) : bits, !cell);
}

Layout::Layout(TupleDesc attributes) {
  for (int i = 0; i < attributes->natts; ++i) {
    const auto number = static_cast<AttrNumber>(i + 1);
    const FormData_pg_attribute* attribute = TupleDescAttr(attributes, i);
    const Oid type = attribute->attisdropped ? InvalidOid : attribute->atttypid;
    if ((type == TEXTOID || type == VARCHAROID) && symbol == InvalidAttrNumber) {
      symbol = number;
    } else if (type == DATEOID && date == InvalidAttrNumber) {
      date = number;
    } else if (type == InvalidOid || is_number(type)) {
      Column& column = columns.emplace_back(Column{number, columns.size(), type, {}});
      if (type != InvalidOid) column.missing = missing_cell(attributes, column);
    } else {
      refuse_shape(Error(sqlstate::kBadTable, "fastarray cannot store column \"{}\" of type {}",
                         NameStr(attribute->attname), call([&] { return format_type_be(type); })));
    }
  }
  if (symbol == InvalidAttrNumber || date == InvalidAttrNumber) {
    refuse_shape(Error(sqlstate::kBadTable, "a fastarray table needs a {} column",
                       symbol == InvalidAttrNumber ? "text" : "date"));
  }
}

std::vector<CellType> Layout::cell_types() const {
  std::vector<CellType> types(columns.size());
  std::ranges::transform(columns, types.begin(), &Column::cell_type);
  return types;
}

std::pair<std::string_view, Day> Layout::key_of(TupleTableSlot* slot) const {
  if (slot->tts_nvalid < slot->tts_tupleDescriptor->natts) call([&] { slot_getallattrs(slot); });
  for (const AttrNumber number : {symbol, date}) {
    if (slot->tts_isnull[number - 1]) {
      throw Error(sqlstate::kNullKey, "null value in key column \"{}\" of a fastarray table",
                  NameStr(TupleDescAttr(slot->tts_tupleDescriptor, number - 1)->attname));
    }
  }
  const std::string_view name = postgres::text_view(slot->tts_values[symbol - 1]);
  if (name.size() > kLongestSymbol) {
    throw Error(sqlstate::kLimit, "symbol \"{}\" is longer than {} bytes", abbreviate(name),
                kLongestSymbol);
  }
  return {name, postgres::checked_day(slot->tts_values[date - 1])};
}

void Layout::copy_cells(TupleTableSlot* slot, Rows& rows) const {
  const size_t row = rows.size() - 1;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    if (column.type != InvalidOid && column.number != InvalidAttrNumber &&
        !slot->tts_isnull[column.number - 1]) {
      rows.set(row, i, column.to_cell(slot->tts_values[column.number - 1]));
    }
  }
}

void Layout::fill(TupleTableSlot* slot, Datum symbol_text, const Rows& rows, size_t row) const {
  ExecClearTuple(slot);
  set_attribute(slot, symbol, symbol_text, false);
  set_attribute(slot, date, postgres::date_datum(rows.day(row)), false);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].set(slot, rows.cell(row, i));
  ExecStoreVirtualTuple(slot);
}

}  // namespace mimsy::fastarray
