// The bytes that go between servers. They are never stored, and whoever reads them trusts nothing.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "mimsy/packing/bytes.h"
#include "mimsy/series/series.h"

namespace mimsy::packing {

void append_days(Bytes& out, const Days& days);

// The days, and then the values as cells.h packs them.
void append_packed(Bytes& out, const Series& series);
Series read_packed(ByteReader& in);

// Pieces of one message, of which a repeat takes four bytes.
class PieceWriter {
 public:
  void write(Bytes& out, ByteView piece);

 private:
  std::unordered_map<std::string, uint32_t> numbers_;
};

class PieceReader {
 public:
  ByteView read(ByteReader& in);

 private:
  std::vector<ByteView> pieces_;
};

using TakeBytes = std::function<void(ByteView)>;

// Makes records of any size into parts of one size.
class RecordCutter {
 public:
  explicit RecordCutter(TakeBytes take_part) : take_part_(std::move(take_part)) {}

  void add(ByteView record);
  void finish();

 private:
  void append(ByteView bytes);

  TakeBytes take_part_;
  Bytes part_;
};

class RecordJoiner {
 public:
  void add(ByteView part, const TakeBytes& take_record);
  void finish() const;

 private:
  Bytes waiting_;
};

}  // namespace mimsy::packing
