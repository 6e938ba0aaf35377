// A series as bytes.
#include "mimsy/packing/flat_series.h"

#include <algorithm>
#include <array>

namespace mimsy::packing {
namespace {

constexpr uint32_t kFlatVersion = 1;
using Header = std::array<uint32_t, 3>;

}  // namespace

size_t flat_size(const Series& series) {
  return sizeof(Header) + series.days.words().size_bytes() + series.values.span().size_bytes();
}

void flatten(const Series& series, std::byte* out) {
  const Header header{kFlatVersion, static_cast<uint32_t>(series.days.first_word()),
                      static_cast<uint32_t>(series.days.words().size())};
  out = std::ranges::copy(std::as_bytes(std::span(header)), out).out;
  out = std::ranges::copy(std::as_bytes(series.days.words()), out).out;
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

}  // namespace mimsy::packing
