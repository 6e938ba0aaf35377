// What the fuzz targets share. An Error is a refusal, and any other exception is a fault.
#pragma once

#include <algorithm>

#include "mimsy/error.h"
#include "mimsy/packing/bytes.h"

namespace mimsy {

// Gives zeros once it has run out.
class Input {
 public:
  explicit Input(packing::ByteView bytes) : in_(bytes) {}

  bool empty() const { return in_.rest().empty(); }

  template <class Number>
  Number number() {
    return in_.rest().size() < sizeof(Number) ? (rest(), Number{}) : in_.number<Number>();
  }
  size_t below(size_t limit) {
    return (limit > 256 ? number<uint16_t>() : number<uint8_t>()) % limit;
  }
  std::string_view rest() { return in_.text(in_.rest().size()); }

  // Takes the rest of the input for edits.
  packing::Bytes damage(packing::Bytes bytes) {
    while (!empty() && !bytes.empty()) {
      const auto place = bytes.begin() + static_cast<ptrdiff_t>(number<uint16_t>() % bytes.size());
      switch (below(8)) {
        case 0: bytes.erase(place); break;
        case 1: bytes.insert(place, number<std::byte>()); break;
        case 2: bytes.erase(place, bytes.end()); break;
        default: *place = number<std::byte>();
      }
    }
    return bytes;
  }

 private:
  packing::ByteReader in_;
};

inline void expect(bool condition) {
  if (!condition) __builtin_trap();
}

// False if it was refused.
template <class Action>
bool attempt(Action action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void fuzz(Input& input);

}  // namespace mimsy

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mimsy::Input input(std::as_bytes(std::span(data, size)));
  mimsy::fuzz(input);
  return 0;
}
