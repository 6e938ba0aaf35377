// What the partial results of cross-sections are written in.
#pragma once

#include "mimsy/packing/bytes.h"
#include "mimsy/packing/flat_series.h"

namespace mimsy {

inline void append_key(packing::Bytes& out, std::string_view key) {
  packing::append_number<uint32_t>(out, key.size());
  packing::append_bytes(out, std::as_bytes(std::span(key)));
}

inline std::string_view read_key(packing::ByteReader& in) { return in.text(in.number<uint32_t>()); }

inline void append_series(packing::Bytes& out, const Series& series) {
  const size_t size = packing::flat_size(series);
  packing::append_number<uint32_t>(out, size);
  out.resize(out.size() + size);
  packing::flatten(series, &out[out.size() - size]);
}

// Values that were not finite are left out.
inline Series read_series(packing::ByteReader& in) {
  return packing::unflatten(in.take(in.number<uint32_t>()));
}

inline void expect_end(const packing::ByteReader& in) {
  if (!in.rest().empty()) packing::throw_corrupt("part of a cross-section is too long");
}

}  // namespace mimsy
