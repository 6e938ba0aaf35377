// Other names for symbols.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "mimsy/catalog/datasets.h"

namespace mimsy::postgres {

// The first of the datasets that has an alias says what it means.
class Aliases {
 public:
  explicit Aliases(std::span<const Dataset> datasets) : datasets_(datasets) {}

  // For each of `names` that is an alias, in lower case, the symbols that it stands for.
  std::map<std::string, std::vector<std::string>> symbols_of(
      std::span<const std::string> names) const;
  std::vector<std::string> aliases_of(std::span<const std::string> symbols) const;

 private:
  std::span<const Dataset> datasets_;
};

// The only one of `meanings`, or an error that names two.
std::string only_meaning(std::string_view alias, std::vector<std::string> meanings);

}  // namespace mimsy::postgres
