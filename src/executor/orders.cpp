// What a leader tells its workers.
#include "mimsy/executor/orders.h"

#include "mimsy/language/transfer.h"
#include "mimsy/packing/parts.h"
#include "mimsy/pg/spill.h"

namespace mimsy::postgres {
namespace {

constexpr size_t kMostBytes = size_t{8} << 20;

}  // namespace

std::optional<packing::Bytes> Orders::write() const {
  packing::Bytes out;
  language::write_form(out, translation);
  append_key(out, translation.sql);
  append_key(out, datasets);
  packing::append_number(out, request.size());
  packing::append_bytes(out, request);
  packing::append_number(out, portions);
  for (const SectionResult& section : sections) {
    if (!section->write(out, kMostBytes)) return {};
  }
  return out;
}

Orders Orders::read(packing::ByteView bytes) {
  packing::ByteReader in(bytes);
  Orders orders;
  orders.translation = language::read_form(in);
  orders.translation.sql = read_key(in);
  orders.datasets = read_key(in);
  orders.request = in.take(in.number<size_t>());
  orders.portions = in.number<Portions>();
  while (!in.rest().empty()) {
    const auto section = std::make_shared<SeriesByKey>(kMostBytes, make_spill);
    section->read(in);
    orders.sections.push_back(section);
  }
  return orders;
}

}  // namespace mimsy::postgres
