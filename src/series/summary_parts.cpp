// A summary that is made in parts.
#include <climits>

#include "mimsy/interrupt.h"
#include "mimsy/packing/messages.h"
#include "mimsy/series/parts.h"
#include "mimsy/series/summary.h"

namespace mimsy {
namespace {

void require(bool condition) {
  if (!condition) packing::throw_corrupt("part of a summary is malformed");
}

}  // namespace

packing::Bytes Summary::partial() {
  packing::Bytes out;
  out.reserve(std::exchange(held_bytes_, 0) / 8 * 9);
  for (Attribute& own : attributes_) {
    packing::append_number(out, std::array{own.steps.first, own.steps.second});
    for (const bool flag : {own.has_span, own.is_since_event, own.is_constant})
      append_flag(out, flag);
    append_array(out, own.baselines);
    packing::append_days(out, own.days);
    packing::append_number(out, own.own_days);
    append_array(out, std::exchange(own.lives, {}));
    own.own_days = 0;
    if (!own.is_constant) std::ranges::fill(own.baselines, Total{});
  }
  for (auto next = groups_.begin(); next != groups_.end(); next = groups_.erase(next)) {
    const auto& [is_missing, number, label] = next->first;
    append_flag(out, is_missing);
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

void Summary::merge(Attribute& own, packing::ByteReader& in) const {
  const auto [least, most] = in.number<std::array<int, 2>>();
  const Form form{{least, most}, read_flag(in), read_flag(in), read_flag(in)};
  require(std::max(std::abs(int64_t{least}), std::abs(int64_t{most})) <= INT_MAX / 2 &&
          (groups_.empty() || form == own));
  static_cast<Form&>(own) = form;

  const std::vector<Total> baselines = read_array<Total>(in);
  require(baselines.size() == (own.is_since_event ? own.step_count() : 1));
  own.baselines.resize(baselines.size());
  for (size_t i = 0; i < baselines.size(); ++i) {
    if (own.is_constant) own.baselines[i] = {};
    own.baselines[i] += baselines[i];
  }
  own.days = own.days | packing::read_days(in);
  own.own_days += in.number<size_t>();
  for (auto left = in.number<uint32_t>(); left != 0; --left) own.lives.push_back(read_range(in));
}

Summary::Key Summary::read_group_key(packing::ByteReader& in) const {
  Key key{read_flag(in), in.number<double>(), read_key(in)};
  const double number = std::get<double>(key);
  const int most = key_ == KeyKind::kMonth ? 12 : key_ == KeyKind::kWeekday ? 7 : 0;
  require(most == 0 ? !std::isnan(number) : number >= 1 && number <= most);
  return key;
}

void Summary::merge(packing::ByteView partial) {
  packing::ByteReader in(partial);
  for (Attribute& own : attributes_) merge(own, in);
  while (!in.rest().empty()) {
    const Key key = read_group_key(in);
    const std::vector<Day> events = read_array<Day>(in);
    check_days(events);
    make_room_for(events.size());
    Group& into = group(key);
    into.events.insert(into.events.end(), events.begin(), events.end());
    for (std::vector<Cell>& cells : into.cells) {
      for (Cell& cell : cells) {
        check_interrupt();
        keep(into.events.size() - cell.values.size());
        extend_with_array(cell.values, in);
        require(cell.values.size() == into.events.size());
        cell.beginning += in.number<size_t>();
        cell.ending += in.number<size_t>();
      }
    }
  }
}

}  // namespace mimsy
