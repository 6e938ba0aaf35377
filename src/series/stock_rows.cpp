// The rows that one stock gives an answer.
#include "mimsy/series/stock_rows.h"

#include "mimsy/series/parts.h"

namespace mimsy {

void RowBlock::write(packing::Bytes& out) const {
  append_key(out, symbol);
  append_array(out, dates);
  append_array(out, events);
  append_array(out, steps);
  packing::append_number<uint32_t>(out, values.size());
  for (const Values& column : values) packing::append_bytes(out, std::as_bytes(column.span()));
}

void RowBlock::read(packing::ByteReader& in) {
  symbol = read_key(in);
  dates = read_array<Day>(in);
  events = read_array<Day>(in);
  steps = read_array<int>(in);
  check_days(dates);
  check_days(events);
  if (dates.empty() || steps.size() != events.size() ||
      (!events.empty() && events.size() != size())) {
    packing::throw_corrupt("some rows lack a part");
  }
  values.clear();
  for (auto left = in.number<uint32_t>(); left != 0; --left) {
    const packing::ByteView bytes = in.take(size() * sizeof(double));
    std::memcpy(values.emplace_back(size()).data(), bytes.data(), bytes.size());
  }
}

bool RepeatBlocks::next(RowBlock& block) {
  if (!repeat_.next(rows_)) return false;
  const size_t count = rows_.days.size();
  Bits shown(words_for(count));
  for (const Values& column : rows_.values) {
    std::ranges::transform(shown, mark_finite(column), shown.begin(), std::bit_or());
  }
  block.dates.clear();
  block.events.clear();
  block.steps.clear();
  for (size_t row = 0; row < count; ++row) {
    if (!test_bit(shown, row)) continue;
    block.dates.push_back(days_[rows_.days[row]]);
    block.events.push_back(repeat_.events()[rows_.events[row]]);
    block.steps.push_back(rows_.steps[row]);
  }
  block.values.clear();
  for (const Values& column : rows_.values) {
    block.values.push_back(compress(column, shown, block.size()));
  }
  return true;
}

}  // namespace mimsy
