// One series, or a panel of many, as the bytes of an SQL value.
#include "mimsy/packing/flat_series.h"

#include <algorithm>
#include <array>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/text.h"

namespace mimsy::packing {
namespace {

constexpr uint32_t kFlatVersion = 1;
using Header = std::array<uint32_t, 3>;

struct Entry {
  std::string_view symbol;
  ByteView series;
};

Entry entry_at(ByteView panel, size_t index) {
  ByteReader offsets(panel);
  offsets.take(sizeof(uint64_t) * (1 + index));
  const auto begin = offsets.number<uint64_t>();
  ByteReader in(ByteReader(panel).take(offsets.number<uint64_t>()));
  in.take(begin);
  const std::string_view symbol = in.text(in.number<uint32_t>());
  return {symbol, in.rest()};
}

Series checked_series(const std::string& symbol, const std::vector<Point>& points) {
  try {
    return series_of(points);
  } catch (Error& error) {
    throw std::move(error).with_detail(fmt::format("The symbol is {}.", symbol));
  }
}

}  // namespace

size_t flat_size(const Series& series) {
  return sizeof(Header) + series.days.word_count() * sizeof(uint64_t) +
         series.values.span().size_bytes();
}

void flatten(const Series& series, std::byte* out) {
  const Header header{kFlatVersion, static_cast<uint32_t>(series.days.first_word()),
                      static_cast<uint32_t>(series.days.word_count())};
  out = std::ranges::copy(std::as_bytes(std::span(header)), out).out;
  out = std::ranges::copy(std::as_bytes(std::span<const uint64_t>(series.days.words())), out).out;
  std::ranges::copy(std::as_bytes(series.values.span()), out);
}

Days read_days(ByteReader& in) {
  const auto [first_word, words] = in.number<std::array<uint32_t, 2>>();
  if (uint64_t{first_word} + words > words_for(kLastDay + 1)) {
    throw_corrupt("a series lies outside the calendar");
  }
  return Days(first_word, in.words(words)).between({});
}

Series unflatten(ByteView bytes) {
  ByteReader in(bytes);
  if (in.number<uint32_t>() != kFlatVersion) {
    throw_corrupt("a series has an unknown format version");
  }
  const Days days = read_days(in);
  Values values(days.size());
  if (in.rest().size() != values.span().size_bytes()) throw_corrupt("a series has the wrong size");
  std::ranges::copy(in.rest(), reinterpret_cast<std::byte*>(values.data()));
  return keep_finite(days, values);
}

Bytes pack_panel(const PanelPoints& points) {
  std::multimap<std::string, const PanelPoints::value_type*> order;
  for (const auto& entry : points) order.emplace(lower(entry.first), &entry);

  Bytes panel;
  Bytes entries;
  append_number<uint64_t>(panel, order.size());
  const size_t start = sizeof(uint64_t) * (order.size() + 2);
  for (const auto& [folded, entry] : order) {
    check_interrupt();
    append_number<uint64_t>(panel, start + entries.size());
    append_number<uint32_t>(entries, entry->first.size());
    append_bytes(entries, std::as_bytes(std::span(entry->first)));
    const Series series = checked_series(entry->first, entry->second);
    entries.resize(entries.size() + flat_size(series));
    flatten(series, entries.data() + entries.size() - flat_size(series));
  }
  append_number<uint64_t>(panel, start + entries.size());
  append_bytes(panel, entries);
  return panel;
}

Series series_in_panel(ByteView panel, std::string_view symbol) {
  const size_t count = std::min(ByteReader(panel).number<uint64_t>(), panel.size());
  const std::string folded = lower(symbol);
  size_t first = 0;
  for (size_t end = count; first < end;) {
    const size_t middle = (first + end) / 2;
    if (lower(entry_at(panel, middle).symbol) < folded) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  size_t end = first;
  for (; end < count && same_word(entry_at(panel, end).symbol, symbol); ++end) {
    if (const Entry entry = entry_at(panel, end); entry.symbol == symbol) {
      return unflatten(entry.series);
    }
  }
  return end == first + 1 ? unflatten(entry_at(panel, first).series) : Series();
}

}  // namespace mimsy::packing
