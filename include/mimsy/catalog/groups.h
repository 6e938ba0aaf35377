// Groups of stocks: lists of members, and the values in the master's columns.
#pragma once

#include <map>

#include <span>
#include "mimsy/catalog/datasets.h"
#include "mimsy/language/catalog.h"
#include "mimsy/symbol_kind.h"

namespace mimsy::postgres {

// Both hold only stocks that have prices, by their stored spellings.
// A member's series is 1 from each day on which it joins, and 0 from each on which it leaves.
using Group = std::map<std::string, Series, std::less<>>;
using Labels = std::map<std::string, std::string, std::less<>>;

// Reads each when it is first asked for. Names may be in any case, and an unknown one is an error.
// Where datasets disagree, the first counts.
class Groups {
 public:
  Groups(const language::Catalog& catalog, std::span<const Dataset> datasets);

  const Group& group(std::string_view name) const;
  const Labels& labels_in(std::string_view column) const;
  const std::vector<std::string>& columns() const;
  // By the master, or else by a sign in the name, or by being the market.
  SymbolKind kind_of(const std::string& symbol) const;

 private:
  // The query gives one column of text for the dataset whose number is put in for its {0}.
  std::vector<std::string> distinct_texts(std::string_view query) const;

  std::map<std::string, SymbolKind> read_kinds() const;

  const language::Catalog& catalog_;
  std::vector<int32> datasets_;
  mutable std::map<std::string, Group, std::less<>> groups_;
  mutable std::map<std::string, Labels, std::less<>> labels_;
  mutable std::optional<std::vector<std::string>> columns_;
  mutable std::optional<std::map<std::string, SymbolKind>> kinds_;
};

}  // namespace mimsy::postgres
