// What a shard is asked.
#include "mimsy/shards/request.h"

#include "mimsy/error.h"
#include "mimsy/pg/compat.h"

namespace mimsy::shards {
namespace {

using packing::append_number;

// Covers every message, and the meaning of every operation.
constexpr uint32_t kProtocol = 3;

}  // namespace

packing::Bytes Fetch::write() const {
  packing::Bytes out;
  append_number(out, of);
  append_number<uint16_t>(out, property);
  append_number(out, focus.range);
  append_number<uint32_t>(out, focus.margin);
  append_flag(out, focus.wants_margin_alone);
  append_flag(out, focus.wants_values);
  return out;
}

Fetch Fetch::read(packing::ByteReader& in) {
  const auto day = [&] { return std::clamp(in.number<Day>(), kFirstDay - 1, kLastDay + 1); };
  return {in.number<Of>(),
          in.number<uint16_t>(),
          {{day(), day()}, in.number<uint32_t>(), read_flag(in), read_flag(in)}};
}

packing::Bytes Head::write() const {
  packing::Bytes out;
  append_number(out, kProtocol);
  append_key(out, GetDatabaseEncodingName());
  append_flag(out, must_not_wait);
  for (const std::string* name : {&time_zone, &schema, &table, &symbol, &date}) {
    append_key(out, *name);
  }
  append_number<uint16_t>(out, properties.size());
  for (const auto& [at_home, column] : properties) {
    for (const std::string* name : {&at_home.name, &at_home.word, &column}) append_key(out, *name);
    append_flag(out, at_home.scaling.measure.has_value());
  }
  return out;
}

Head Head::read(packing::ByteReader& in) {
  if (in.number<uint32_t>() != kProtocol) {
    throw Error(sqlstate::kUnsupported, "this shard has another release of Mimsy than its caller");
  }
  if (read_key(in) != GetDatabaseEncodingName()) {
    throw Error(sqlstate::kUnsupported, "this shard has the encoding {}, and its caller does not",
                GetDatabaseEncodingName());
  }
  Head head;
  head.must_not_wait = read_flag(in);
  for (std::string* name : {&head.time_zone, &head.schema, &head.table, &head.symbol, &head.date}) {
    *name = read_key(in);
  }
  for (auto left = in.number<uint16_t>(); left != 0; --left) {
    auto& [at_home, column] = head.properties.emplace_back();
    for (std::string* name : {&at_home.name, &at_home.word, &column}) *name = read_key(in);
    at_home.scaling = usual_scaling(at_home.word);
    if (read_flag(in)) at_home.scaling.ensure_measure();
  }
  return head;
}

}  // namespace mimsy::shards
