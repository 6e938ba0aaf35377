// What one server sends another, damaged on the way.
#include "mimsy/packing/messages.h"

#include "../unit/small_market.h"
#include "fuzz.h"
#include "mimsy/feed/part.h"
#include "mimsy/series/series.h"
#include "mimsy/sinks/cross_sections.h"
#include "mimsy/sinks/repeat.h"

namespace mimsy {
namespace {

using packing::ByteReader;
using packing::Bytes;

const Series kSeries =
    parse_series("{2020-01-02: 1.5, 2020-01-03: 2, 2020-02-06: 7, 2020-02-07: 3}");

void task(Input& input) {
  constexpr std::array kQueries{
      "for each stock summarize close / sp500, the 1 month max of close by sector when date is in "
      "2020 and close > 3 * low",
      "for each stock select 2 * the move of close since the event repeated for 2 days when close "
      "is up",
      "for each stock select the rank of close when date is 2020-01-06 top 2 by the 3 day ema of "
      "volume"};
  const auto source = std::make_shared<engine::ShardedMemory>(4, 20);
  source->tamper = [&](const Bytes& sound) {
    return input.below(2) == 0 ? sound : input.damage(sound);
  };
  engine::SmallHost(source, 0).answer(kQueries[input.below(kQueries.size())]);
}

void section(Input& input) {
  const CrossSectionMethod& method =
      cross_section_methods()[input.below(cross_section_methods().size())];
  if (!method.merges) return;
  const auto filled = [&](std::string_view key) {
    std::unique_ptr<CrossSectionState> made = method.make(1, {});
    made->add(key, kSeries);
    return made;
  };
  const std::unique_ptr<CrossSectionState> total = filled("A");
  total->merge(input.damage(filled(input.below(2) == 0 ? "A" : "B")->partial()));
  total->finish(run_in_turn);
}

void summary(Input& input) {
  const auto key = static_cast<KeyKind>(input.below(6));
  const auto since = input.below(2) == 0 ? std::optional(Arithmetic::kSubtract) : std::nullopt;
  const Period end = input.below(2) == 0 ? Period(2) : Span{0, 3};
  Summary total(key, {{1, 0}});
  Summary part(key, {{1, 0}}, SummaryMemory::passing_on([](packing::ByteView) {}));
  part.add({kSeries.days,
            kSeries.days,
            kSeries.days,
            {{{RowValue{kSeries, since}}, 0, end}},
            "A",
            kSeries});
  const Bytes sound = part.partial();
  if (input.below(2) == 0) total.merge(sound);
  total.merge(input.damage(sound));
  total.finish([](const SummaryRow&) {});
}

void rows(Input& input) {
  Bytes bytes;
  RowBlock{"IBM", kSeries.days.list(), kSeries.days.list(), {0, 1, 2, 3}, {kSeries.values}}.write(
      bytes);
  bytes = input.damage(bytes);
  ByteReader in(bytes);
  RowBlock block;
  block.read(in);
  for_each_value(block, [&](size_t row, size_t) {
    expect(parse_iso_day(format_day(block.event_of(row))).has_value());
  });
}

void pieces(Input& input) {
  Bytes series;
  Bytes record;
  Bytes stream;
  packing::append_packed(series, kSeries);
  packing::PieceWriter writer;
  for (int i = 0; i < 2; ++i) writer.write(record, series);
  packing::RecordCutter cutter(
      [&](packing::ByteView part) { packing::append_bytes(stream, part); });
  cutter.add(record);
  cutter.finish();
  packing::RecordJoiner joiner;
  joiner.add(input.damage(stream), [](packing::ByteView joined) {
    packing::PieceReader reader;
    for (ByteReader in(joined); !in.rest().empty();) {
      ByteReader piece(reader.read(in));
      packing::read_packed(piece);
    }
  });
  joiner.finish();
}

// The client's, to mimsy.load_part().
void part(Input& input) {
  feed::Part sound;
  sound.columns = {"close"};
  sound.stocks.push_back({"IBM", packing::Rows(1, kSeries.days.list())});
  sound.records.push_back({"IBM", "dow"});
  feed::decode(input.damage(encode(sound)));
}

}  // namespace

void fuzz(Input& input) {
  constexpr std::array kKinds{task, section, summary, rows, pieces, part};
  attempt([&] { kKinds[input.below(kKinds.size())](input); });
}

}  // namespace mimsy
