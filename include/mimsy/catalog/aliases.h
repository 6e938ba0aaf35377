// Other names for symbols.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "mimsy/catalog/datasets.h"

namespace mimsy::postgres {

// Looks up aliases in a list of datasets. The first dataset that has an alias decides its meaning.
class Aliases {
 public:
  explicit Aliases(std::span<const Dataset> datasets) : datasets_(datasets) {}

  // Maps each of `names` that is an alias, in lower case, to the symbols that it stands for.
  std::map<std::string, std::vector<std::string>> symbols_of(
      std::span<const std::string> names) const;
  std::vector<std::string> aliases_of(std::span<const std::string> symbols) const;

 private:
  std::span<const Dataset> datasets_;
};

// The one symbol in `meanings`. If there are different ones, throws an error that names two.
std::string only_meaning(std::string_view alias, std::vector<std::string> meanings);

}  // namespace mimsy::postgres
