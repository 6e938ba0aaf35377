// The bytes that go between servers. They are never stored, and whoever reads them trusts nothing.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "mimsy/packing/bytes.h"
#include "mimsy/packing/flat_series.h"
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

// The fields of which messages and partial results are made.
namespace mimsy {

inline void append_key(packing::Bytes& out, std::string_view key) {
  packing::append_number<uint32_t>(out, key.size());
  packing::append_bytes(out, std::as_bytes(std::span(key)));
}

inline std::string_view read_key(packing::ByteReader& in) { return in.text(in.number<uint32_t>()); }

inline void append_flag(packing::Bytes& out, bool flag) {
  packing::append_number<uint8_t>(out, flag ? 1 : 0);
}

inline bool read_flag(packing::ByteReader& in) { return in.number<uint8_t>() != 0; }

inline DayRange read_range(packing::ByteReader& in) {
  const DayRange range = overlap(in.number<DayRange>(), {});
  return range.empty() ? kNoDays : range;
}

inline void check_days(std::span<const Day> days) {
  if (!std::ranges::all_of(days, [](Day day) { return DayRange{}.contains(day); })) {
    packing::throw_corrupt("a day lies outside the calendar");
  }
}

template <class Item>
void append_array(packing::Bytes& out, const std::vector<Item>& items) {
  packing::append_number<uint32_t>(out, items.size());
  packing::append_bytes(out, std::as_bytes(std::span(items)));
}

template <class Item>
std::vector<Item> read_array(packing::ByteReader& in) {
  const packing::ByteView bytes = in.take(in.number<uint32_t>() * sizeof(Item));
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  return items;
}

inline void append_series(packing::Bytes& out, const Series& series) {
  const size_t size = packing::flat_size(series);
  packing::append_number<uint32_t>(out, size);
  out.resize(out.size() + size);
  packing::flatten(series, &out[out.size() - size]);
}

// Values that were not finite are left out.
inline Series read_series(packing::ByteReader& in) {
  return packing::unflatten(in.take(in.number<uint32_t>()));
}

inline void expect_end(const packing::ByteReader& in) {
  if (!in.rest().empty()) packing::throw_corrupt("part of a cross-section is too long");
}

}  // namespace mimsy
