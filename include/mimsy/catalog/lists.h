// A dataset's lists: its groups of stocks, the master's columns, and other names for symbols.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "mimsy/catalog/datasets.h"
#include "mimsy/engine/context.h"
#include "mimsy/language/catalog.h"
#include "mimsy/symbol_kind.h"

namespace mimsy::postgres {

using engine::Group;
using engine::Labels;

// The setting mimsy.market.
std::string_view market_symbol();
void define_market_setting();

// The ids of the datasets whose lists the user may read.
std::vector<int32> showing_lists(std::span<const Dataset> datasets);
// The query gives one column of text for the dataset whose id is put in for its {0}.
std::vector<std::string> distinct_texts(std::span<const int32> datasets, std::string_view query);

// Reads each group or column when it is first asked for, and keeps only the stocks that have
// prices. Names may be in any case, and an unknown one is an error. Where datasets disagree, the
// first counts.
class Groups {
 public:
  Groups(const language::Catalog& catalog, std::span<const Dataset> datasets)
      : catalog_(catalog), datasets_(showing_lists(datasets)) {}

  const Group& group(std::string_view name) const;
  const Labels& labels_in(std::string_view column) const;
  const std::vector<std::string>& columns() const;
  // By the master, or else by a sign in the name, or by being the market.
  SymbolKind kind_of(const std::string& symbol) const;

  Labels read_currencies() const;

 private:
  // The symbols and values of a column that has an index of the rows that have it.
  std::vector<std::pair<std::string, std::string>> read_column(std::string_view column,
                                                               const char* index) const;
  std::map<std::string, SymbolKind> read_kinds() const;

  const language::Catalog& catalog_;
  std::vector<int32> datasets_;
  mutable std::map<std::string, Group, std::less<>> groups_;
  mutable std::map<std::string, Labels, std::less<>> labels_;
  mutable std::optional<std::vector<std::string>> columns_;
  mutable std::optional<std::map<std::string, SymbolKind>> kinds_;
};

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
