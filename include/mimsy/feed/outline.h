// How a file will be read, for showing to someone before it is loaded.
#pragma once

#include "mimsy/feed/file_layout.h"
#include "mimsy/feed/file_name.h"

namespace mimsy::feed {

struct Outline {
  FileLayout layout;
  // Set if the file's symbol would have to come from its name.
  std::optional<NamedSymbol> named;
};

// Lays out as much of the file as it can, since a mapping may be just what the rest needs. The load
// itself reports any fault. This gives nothing if the file has no columns to speak of.
std::optional<Outline> outline_of(const Input& input, const Options& options);

}  // namespace mimsy::feed
