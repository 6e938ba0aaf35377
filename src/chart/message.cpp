// A chart as bytes.
#include "mimsy/chart/message.h"

#include "mimsy/error.h"
#include "mimsy/packing/messages.h"

namespace mimsy::chart {
namespace {

// Any change to the fields below needs a new number.
constexpr uint32_t kMessageVersion = 1;

// These list each type's fields once, for writing and for reading.
auto fields_of(Spot& s) { return std::tie(s.x, s.y); }
auto fields_of(Spread& s) { return std::tie(s.x, s.low, s.high); }
auto fields_of(Trace& t) {
  return std::tie(t.label, t.spots, t.longest_gap, t.shape, t.colour, t.spreads, t.opens,
                  t.is_dashed);
}
auto fields_of(Panel& p) {
  return std::tie(p.traces, p.is_percent, p.guides, p.weight, p.least, p.most, p.is_logarithmic);
}
auto fields_of(HeatMap& m) { return std::tie(m.label, m.columns, m.rows, m.values, m.chosen); }
auto fields_of(Chart& c) {
  return std::tie(c.across, c.first, c.last, c.panels, c.names, c.maps, c.title);
}

// Goes through a value's numbers and texts, each of which `transfer` either writes or reads.
template <class Value, class Transfer>
void walk(Value& value, Transfer& transfer) {
  if constexpr (std::is_scalar_v<Value> || std::is_same_v<Value, std::string>) {
    transfer(value);
  } else if constexpr (requires { value.has_value(); }) {
    bool has_value = value.has_value();
    auto held = value.value_or(typename Value::value_type{});
    transfer(has_value);
    transfer(held);
    if (has_value) value = held;
  } else if constexpr (requires { value.size(); }) {
    size_t size = value.size();
    transfer(size);
    for (size_t i = 0; i < size; ++i)
      walk(i < value.size() ? value[i] : value.emplace_back(), transfer);
  } else {
    std::apply([&](auto&... fields) { (walk(fields, transfer), ...); }, fields_of(value));
  }
}

}  // namespace

packing::Bytes bytes_of(Chart chart) {
  packing::Bytes out;
  const auto write = [&]<class Field>(const Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
      packing::append_number(out, field);
    } else {
      append_key(out, field);
    }
  };
  write(kMessageVersion);
  walk(chart, write);
  return out;
}

Chart read_chart(packing::ByteView bytes) {
  packing::ByteReader in(bytes);
  if (in.number<uint32_t>() != kMessageVersion) {
    throw Error(sqlstate::kUnsupported,
                "this client and the server have different versions of Mimsy");
  }
  const auto read = [&]<class Field>(Field& field) {
    if constexpr (std::is_scalar_v<Field>) {
      field = in.number<Field>();
    } else {
      field = read_key(in);
    }
  };
  Chart chart;
  walk(chart, read);
  return chart;
}

}  // namespace mimsy::chart
