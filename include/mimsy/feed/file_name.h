// The symbol that a file's name stands for.
#pragma once

#include "mimsy/feed/options.h"

namespace mimsy::feed {

struct NamedSymbol {
  // What a load takes if no symbol is given.
  std::string symbol;
  // Whether that looks like a symbol, as opposed to a description of the file.
  bool is_plausible = false;
  // The one word of the name that looks like a symbol, if there is such a word.
  std::string guess;
};

NamedSymbol symbol_in_name(const Options& options, Feed feed);

}  // namespace mimsy::feed
