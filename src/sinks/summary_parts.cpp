// How the parts of a summary, from other threads and servers, are merged into the whole.
#include <climits>

#include "mimsy/sinks/summary.h"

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
    append_array(out, std::exchange(own.baselines, {}));
    packing::append_days(out, own.days);
    packing::append_number(out, std::exchange(own.own_days, 0));
    append_array(out, std::exchange(own.lives, {}));
  }
  recent_keys_ = {};
  // A bucket's key comes again with each of its chunks, and its spans only with the first.
  for (auto next = buckets_.begin(); next != buckets_.end(); next = buckets_.erase(next)) {
    next->second.events.drain([&](const EventChunk& chunk) {
      const auto& [is_missing, number, label] = next->first;
      append_flag(out, is_missing);
      packing::append_number(out, number);
      append_key(out, label);
      append_array(out, std::exchange(next->second.spans, {}));
      packing::append_number<uint32_t>(out, chunk.size());
      packing::append_bytes(out, std::as_bytes(chunk.words()));
    });
  }
  return out;
}

void Summary::merge(Attribute& own, const Attribute& more) {
  require(buckets_.empty() || static_cast<const Form&>(more) == own);
  static_cast<Form&>(own) = more;
  if (!more.baselines.empty()) {
    require(own.baseline_count() != 0 && more.baselines.size() % own.baseline_count() == 0);
    add_baselines(own, more.baselines);
  }
  own.days = own.days | more.days;
  own.own_days += more.own_days;
  own.lives.insert(own.lives.end(), more.lives.begin(), more.lives.end());
}

void Summary::merge(const Key& key, Bucket more) {
  keep(more.events.size() * cell_count());
  Bucket& into = bucket(key);
  into.events.add(std::move(more.events));
  for (size_t cell = 0; cell < more.spans.size(); ++cell) {
    into.spans[cell].beginning += more.spans[cell].beginning;
    into.spans[cell].ending += more.spans[cell].ending;
  }
}

void Summary::merge(Summary& part) {
  for (size_t i = 0; i < attributes_.size(); ++i) merge(attributes_[i], part.attributes_[i]);
  make_room_for(part.held_bytes_);
  for (auto& [key, more] : part.buckets_) merge(key, std::move(more));
}

Summary::Key Summary::read_bucket_key(packing::ByteReader& in) const {
  Key key{read_flag(in), in.number<double>(), read_key(in)};
  const double number = std::get<double>(key);
  const int most = key_ == KeyKind::kMonth     ? 12
                   : key_ == KeyKind::kWeekday ? 7
                   : key_ == KeyKind::kQuarter ? 4
                                               : 0;
  require(most == 0 ? !std::isnan(number) : number >= 1 && number <= most);
  return key;
}

void Summary::merge(packing::ByteView partial) {
  packing::ByteReader in(partial);
  for (Attribute& own : attributes_) {
    const auto [least, most] = in.number<std::array<int, 2>>();
    require(std::max(std::abs(int64_t{least}), std::abs(int64_t{most})) <= INT_MAX / 2);
    Attribute more{{{least, most}, read_flag(in), read_flag(in), read_flag(in)},
                   {},
                   read_array<Total>(in),
                   packing::read_days(in),
                   in.number<size_t>(),
                   {}};
    for (auto left = in.number<uint32_t>(); left != 0; --left) more.lives.push_back(read_range(in));
    merge(own, more);
  }
  const size_t cells = cell_count();
  while (!in.rest().empty()) {
    const Key key = read_bucket_key(in);
    Bucket more{{}, read_array<SpanEnds>(in)};
    const size_t events = in.number<uint32_t>();
    require((more.spans.empty() || more.spans.size() == cells) && events != 0 &&
            cells <= in.rest().size() / sizeof(double) / events && events <= in.rest().size());
    make_room_for(EventChunk::bytes_for(events, cells));
    EventChunk chunk(events, cells);
    const size_t bytes = chunk.words().size_bytes();
    std::memcpy(chunk.words().data(), in.take(bytes).data(), bytes);
    check_days(chunk.days());
    const auto [first, last] = std::ranges::minmax(chunk.days());
    more.events.add(std::move(chunk), {first, last});
    merge(key, std::move(more));
  }
}

}  // namespace mimsy
