// A summary that is made in parts.
#include "mimsy/interrupt.h"
#include "mimsy/series/parts.h"
#include "mimsy/series/summary.h"

namespace mimsy {

packing::Bytes Summary::partial() {
  packing::Bytes out;
  out.reserve(kept_ * (sizeof(double) + sizeof(Day)));
  for (const Attribute& own : attributes_) {
    append_array(out, own.baselines);
    append_array(out, own.days.list());
    packing::append_number(out, own.own_days);
    append_array(out, own.lives);
  }
  for (auto next = groups_.begin(); next != groups_.end(); next = groups_.erase(next)) {
    const auto& [is_missing, number, label] = next->first;
    packing::append_number(out, is_missing);
    packing::append_number(out, number);
    append_key(out, label);
    append_array(out, next->second.events);
    for (std::vector<Cell>& cells : next->second.cells) {
      for (Cell& cell : cells) {
        check_interrupt();
        append_array(out, std::exchange(cell.values, {}));
        packing::append_number(out, cell.beginning);
        packing::append_number(out, cell.ending);
      }
    }
  }
  return out;
}

void Summary::merge(packing::ByteView partial) {
  packing::ByteReader in(partial);
  for (Attribute& own : attributes_) {
    const std::vector<Total> baselines = read_array<Total>(in);
    for (size_t i = 0; i < baselines.size() && !own.is_constant; ++i) {
      own.baselines.at(i) += baselines[i];
    }
    own.days = own.days | Days::of(read_array<Day>(in));
    own.own_days += in.number<size_t>();
    extend_with_array(own.lives, in);
  }
  while (!in.rest().empty()) {
    Group& into = group({in.number<bool>(), in.number<double>(), std::string(read_key(in))});
    extend_with_array(into.events, in);
    for (std::vector<Cell>& cells : into.cells) {
      for (Cell& cell : cells) {
        check_interrupt();
        keep(into.events.size() - cell.values.size());
        extend_with_array(cell.values, in);
        cell.beginning += in.number<size_t>();
        cell.ending += in.number<size_t>();
      }
    }
  }
}

}  // namespace mimsy
