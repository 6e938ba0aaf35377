// How an answer's rows become those of mimsy.columns().
#include "mimsy/executor/chunk_reader.h"

#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

// The most bytes in one chunk, over all its columns.
constexpr size_t kChunkBytes = size_t{1} << 20;

}  // namespace

ChunkReader::ChunkReader(const Layout& layout) : column_(layout.columns.size()) {
  size_t row_bytes = 0;
  for (const AnswerColumn& column : layout.columns) {
    const char* type = call([&] { return format_type_be(column.type()); });
    columns_.push_back({column, text_datum(column.name), text_datum(type)});
    row_bytes += column.kind == AnswerColumn::kValue ? sizeof(double) : sizeof(int32_t);
  }
  chunk_rows_ = kChunkBytes / std::clamp<size_t>(row_bytes, 1, kChunkBytes);
}

bool ChunkReader::next(TupleTableSlot& slot, const Refill& refill) {
  if (column_ == columns_.size()) {
    if (!gather_chunk(refill)) return false;
    column_ = 0;
  }
  Column& column = columns_[column_++];
  const bool has_symbols = column.described.kind == AnswerColumn::kSymbol;
  SET_VARSIZE(column.data.data(), column.data.size());
  std::ranges::copy(std::array{Int32GetDatum(chunk_), column.name, column.type,
                               PointerGetDatum(column.data.data()),
                               has_symbols ? text_array_datum(new_symbols_) : Datum{}},
                    slot.tts_values);
  std::ranges::copy(std::array{false, false, false, false, !has_symbols}, slot.tts_isnull);
  return true;
}

bool ChunkReader::gather_chunk(const Refill& refill) {
  check_for_interrupts();
  for (Column& column : columns_) column.data.resize(VARHDRSZ);
  new_symbols_.clear();
  size_t rows = 0;
  while (rows < chunk_rows_ && !has_ended_) {
    if (row_ == block_.size()) {
      has_ended_ = !refill(block_);
      row_ = 0;
      continue;
    }
    const size_t count = std::min(block_.size() - row_, chunk_rows_ - rows);
    for (Column& column : columns_) append(column, count);
    row_ += count;
    rows += count;
  }
  // An answer with no rows has one empty chunk, which names its columns.
  return ++chunk_ == 0 || rows > 0;
}

void ChunkReader::append(Column& column, size_t count) {
  const auto append_each = [&column, count, first = row_](auto item_at) {
    constexpr size_t kWidth = sizeof item_at(first);
    column.data.resize(column.data.size() + count * kWidth);
    char* out = column.data.data() + column.data.size() - count * kWidth;
    for (size_t i = 0; i < count; ++i) {
      const auto item = item_at(first + i);
      std::memcpy(out + i * kWidth, &item, kWidth);
    }
  };
  switch (column.described.kind) {
    case AnswerColumn::kSymbol:
      if (!block_.symbols.empty())
        return append_each([&](size_t row) { return number_of(block_.symbols[row]); });
      return append_each([number = number_of(block_.symbol)](size_t) { return number; });
    case AnswerColumn::kDate:
      return append_each(
          [days = block_.dates.data()](size_t row) { return days[row] - kUnixEpoch; });
    case AnswerColumn::kEvent:
      return append_each([&](size_t row) { return block_.event_of(row) - kUnixEpoch; });
    case AnswerColumn::kStep: return append_each([&](size_t row) { return block_.step_of(row); });
    default:
      return append_each([values = block_.values[column.described.attribute].span()](size_t row) {
        return std::isfinite(values[row]) ? values[row] : std::numeric_limits<double>::quiet_NaN();
      });
  }
}

int32_t ChunkReader::number_of(std::string_view symbol) {
  const auto [entry, is_new] = symbol_numbers_.try_emplace(
      std::string(symbol), static_cast<int32_t>(symbol_numbers_.size()));
  if (is_new) new_symbols_.push_back(entry->first);
  return entry->second;
}

}  // namespace mimsy::postgres
