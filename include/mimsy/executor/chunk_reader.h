// How an answer's rows become those of mimsy.columns(). doc/columns.md has the format.
#pragma once

#include <functional>
#include <unordered_map>

#include "mimsy/executor/layout.h"

namespace mimsy::postgres {

// Gathers blocks of rows into chunks of one size, and gives a row for each column of each chunk.
class ChunkReader {
 public:
  using Refill = std::function<bool(RowBlock&)>;

  // The layout is that of mimsy.rows(). The reader lives in the current memory context.
  explicit ChunkReader(const Layout& layout);

  // Fills the slot's arrays, which are valid until the next call. `refill` gives the next block.
  bool next(TupleTableSlot& slot, const Refill& refill);

 private:
  struct Column {
    AnswerColumn described;
    Datum name;
    Datum type;
    std::vector<char, Uninitialised<char>> data = {};  // a bytea, whose header is written last
  };

  bool gather_chunk(const Refill& refill);
  void append(Column& column, size_t count);
  // Symbols are numbered from 0, in the order in which they first come.
  int32_t number_of(std::string_view symbol);

  std::vector<Column> columns_;
  size_t chunk_rows_;
  std::unordered_map<std::string, int32_t> symbol_numbers_;
  std::vector<std::string> new_symbols_;  // those that first come in this chunk
  RowBlock block_;
  size_t row_ = 0;  // the block's first that is not yet in a chunk
  bool has_ended_ = false;
  int chunk_ = -1;
  size_t column_;  // the chunk's next to be given
};

}  // namespace mimsy::postgres
