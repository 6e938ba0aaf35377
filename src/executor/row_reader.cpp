// Gives an answer's rows to the executor.
#include "mimsy/executor/row_reader.h"

#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

void set_text(packing::Bytes& datum, std::string_view text) {
  datum.resize(VARHDRSZ);
  packing::append_bytes(datum, std::as_bytes(std::span(text)));
  SET_VARSIZE(datum.data(), datum.size());
}

}  // namespace

RowReader::RowReader(Layout layout) : layout_(std::move(layout)) {
  for (const std::string& name : layout_.attributes) set_text(attributes_.emplace_back(), name);
}

void RowReader::start_block() {
  set_text(symbol_, block_.symbol);
  rows_ = block_.size();
  row_ = 0;
}

bool RowReader::next_in_block(TupleTableSlot& slot) {
  while (row_ < rows_) {
    const size_t row = row_;
    const size_t attribute = attribute_;
    if (!layout_.is_long || ++attribute_ == attributes_.size()) {
      attribute_ = 0;
      ++row_;
    }
    if (layout_.is_long && !std::isfinite(block_.values[attribute][row])) continue;
    fill(slot, row, attribute);
    return true;
  }
  return false;
}

void RowReader::fill(TupleTableSlot& slot, size_t row, size_t attribute) const {
  using enum AnswerColumn::Kind;
  Datum* datum = slot.tts_values;
  bool* null = slot.tts_isnull;
  for (const AnswerColumn& column : layout_.columns) {
    *null = column.kind == kNoSymbol;
    switch (column.kind) {
      case kSymbol:
      case kNoSymbol: *datum = PointerGetDatum(symbol_.data()); break;
      case kAttribute: *datum = PointerGetDatum(attributes_[attribute].data()); break;
      case kDate: *datum = date_datum(block_.dates[row]); break;
      case kEvent: *datum = date_datum(block_.event_of(row)); break;
      case kStep: *datum = Int32GetDatum(block_.step_of(row)); break;
      case kValue: {
        const double value = block_.values[attribute + column.attribute][row];
        *null = !std::isfinite(value);
        *datum = Float8GetDatum(value);
      }
    }
    ++datum;
    ++null;
  }
}

}  // namespace mimsy::postgres
