// What a leader tells its workers.
#include "mimsy/postgres/orders.h"

#include "mimsy/fastarray/spill.h"
#include "mimsy/series/parts.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kMostBytes = size_t{8} << 20;

}  // namespace

std::optional<packing::Bytes> Orders::write() const {
  packing::Bytes out;
  append_key(out, translation.sql);
  packing::append_number(out, translation.for_each);
  packing::append_number(out, translation.repeats);
  packing::append_number(out, translation.summarizes);
  packing::append_number(out, translation.key);
  append_array(out, translation.horizons);
  packing::append_number(out, portions);
  for (const SectionResult& section : sections) {
    if (!section->write(out, kMostBytes)) return {};
  }
  return out;
}

Orders Orders::read(packing::ByteView bytes) {
  packing::ByteReader in(bytes);
  Orders orders;
  orders.translation.sql = read_key(in);
  orders.translation.for_each = in.number<bool>();
  orders.translation.repeats = in.number<bool>();
  orders.translation.summarizes = in.number<bool>();
  orders.translation.is_self_contained = true;
  orders.translation.key = in.number<KeyKind>();
  orders.translation.horizons = read_array<Horizon>(in);
  orders.portions = in.number<Portions>();
  while (!in.rest().empty()) {
    const auto section = std::make_shared<SeriesByKey>(kMostBytes, fastarray::make_spill);
    section->read(in);
    orders.sections.push_back(section);
  }
  return orders;
}

}  // namespace mimsy::postgres
