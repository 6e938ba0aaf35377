// Writing and reading stored bytes. Numbers are little-endian and unaligned.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "mimsy/series/bits.h"

namespace mimsy::packing {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

struct ByteRange {
  size_t offset;
  size_t size;
};

[[noreturn]] void throw_corrupt(std::string_view what);

uint64_t checksum(ByteView bytes);

inline void append_bytes(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class Number>
void append_number(Bytes& out, Number number) {
  append_bytes(out, std::as_bytes(std::span(&number, 1)));
}

// Reads fields in turn. Reading past the end throws, so damaged bytes cannot cause an overrun.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  ByteView rest() const { return rest_; }

  ByteView take(size_t size) {
    if (size > rest_.size()) throw_corrupt("the bytes end early");
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class Number>
  Number number() {
    Number result{};
    std::memcpy(&result, take(sizeof result).data(), sizeof result);
    return result;
  }

  Bits words(size_t count) {
    const ByteView taken = take(count * sizeof(uint64_t));
    Bits result(count);
    if (count != 0) std::memcpy(result.data(), taken.data(), taken.size());
    return result;
  }

  std::string_view text(size_t size) {
    return {reinterpret_cast<const char*>(take(size).data()), size};
  }

 private:
  ByteView rest_;
};

}  // namespace mimsy::packing
