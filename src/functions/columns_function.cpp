// mimsy.columns(), which gives a query's rows as arrays of bytes. doc/columns.md has the format.
#include <unordered_map>

#include "mimsy/executor/answer.h"
#include "mimsy/pg/datums.h"

namespace mimsy::postgres {
namespace {

// The most bytes in one chunk, over all its columns.
constexpr size_t kChunkBytes = size_t{1} << 20;

// Numbers the symbols from 0, in the order in which they first come.
class SymbolDictionary {
 public:
  int32_t number_of(std::string_view symbol) {
    const auto [entry, is_new] =
        numbers_.try_emplace(std::string(symbol), static_cast<int32_t>(numbers_.size()));
    if (is_new) unsent_.push_back(entry->first);
    return entry->second;
  }

  // The symbols that have been numbered since the last call.
  std::vector<std::string> take_new() { return std::exchange(unsent_, {}); }

 private:
  std::unordered_map<std::string, int32_t> numbers_;
  std::vector<std::string> unsent_;
};

// Gathers blocks of rows into chunks of one size, and stores a row for each column of each chunk.
class ChunkWriter {
 public:
  ChunkWriter(const Layout& layout, const ReturnSetInfo& result) : result_(result) {
    size_t row_bytes = 0;
    for (const AnswerColumn& column : layout.columns) {
      columns_.push_back({column, call([&] { return format_type_be(column.type()); })});
      row_bytes += column.kind == AnswerColumn::kValue ? sizeof(double) : sizeof(int32_t);
    }
    chunk_rows_ = std::max<size_t>(kChunkBytes / row_bytes, 1);
  }

  void add(const RowBlock& block) {
    for (size_t first = 0; first < block.size();) {
      if (rows_ == chunk_rows_) store_chunk();
      const size_t count = std::min(block.size() - first, chunk_rows_ - rows_);
      for (Column& column : columns_) append(column, block, first, count);
      rows_ += count;
      first += count;
    }
  }

  // An answer with no rows has one empty chunk, which names its columns.
  void finish() { store_chunk(); }

 private:
  struct Column {
    AnswerColumn described;
    std::string type;
    // A bytea, whose header is written last.
    std::vector<char, Uninitialised<char>> datum = decltype(datum)(VARHDRSZ);
  };

  void append(Column& column, const RowBlock& block, size_t first, size_t count) {
    const auto append_each = [&](auto item_at) {
      constexpr size_t kWidth = sizeof item_at(first);
      column.datum.resize(column.datum.size() + count * kWidth);
      char* out = column.datum.data() + column.datum.size() - count * kWidth;
      for (size_t i = 0; i < count; ++i) {
        const auto item = item_at(first + i);
        std::memcpy(out + i * kWidth, &item, kWidth);
      }
    };
    switch (column.described.kind) {
      case AnswerColumn::kSymbol:
        if (!block.symbols.empty())
          return append_each([&](size_t row) { return symbols_.number_of(block.symbols[row]); });
        return append_each([number = symbols_.number_of(block.symbol)](size_t) { return number; });
      case AnswerColumn::kDate:
        return append_each(
            [days = block.dates.data()](size_t row) { return days[row] - kUnixEpoch; });
      case AnswerColumn::kEvent:
        return append_each([&](size_t row) { return block.event_of(row) - kUnixEpoch; });
      case AnswerColumn::kStep: return append_each([&](size_t row) { return block.step_of(row); });
      default:
        return append_each([values = block.values[column.described.attribute].span()](size_t row) {
          return std::isfinite(values[row]) ? values[row]
                                            : std::numeric_limits<double>::quiet_NaN();
        });
    }
  }

  void store_chunk() {
    check_for_interrupts();
    const ScratchContext scratch;
    for (Column& column : columns_) {
      const bool has_symbols = column.described.kind == AnswerColumn::kSymbol;
      SET_VARSIZE(column.datum.data(), column.datum.size());
      std::array values{Int32GetDatum(chunk_), text_datum(column.described.name),
                        text_datum(column.type), PointerGetDatum(column.datum.data()),
                        has_symbols ? text_array_datum(symbols_.take_new()) : Datum{}};
      std::array nulls{false, false, false, false, !has_symbols};
      call([&] {
        tuplestore_putvalues(result_.setResult, result_.setDesc, values.data(), nulls.data());
      });
      column.datum.resize(VARHDRSZ);
    }
    ++chunk_;
    rows_ = 0;
  }

  const ReturnSetInfo& result_;
  std::vector<Column> columns_;
  SymbolDictionary symbols_;
  size_t chunk_rows_;
  int chunk_ = 0;
  size_t rows_ = 0;  // in the chunk that is being gathered
};

}  // namespace

MIMSY_FUNCTION(columns) {
  const ReturnSetInfo* result = call([&] { return compat::materialize(fcinfo); });
  Answer answer(request_of(fcinfo), Shape::kWide);
  ChunkWriter writer(answer.layout(), *result);
  for (RowBlock block; answer.next(block);) writer.add(block);
  writer.finish();
  answer.close();
  return 0;
}

}  // namespace mimsy::postgres
