// A result of many stocks that can be made in parts.
#pragma once

#include "mimsy/packing/bytes.h"

namespace mimsy {

class Mergeable {
 public:
  virtual ~Mergeable() = default;
  // Gives up what has been added so far.
  virtual packing::Bytes partial() = 0;
  // Takes in the partial() of one that was made alike.
  virtual void merge(packing::ByteView partial) = 0;
};

}  // namespace mimsy
