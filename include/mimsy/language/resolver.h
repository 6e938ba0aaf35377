// Replaces the names in a tree with what they stand for, and writes out definitions in full.
#pragma once

#include <map>
#include <set>

#include "mimsy/language/catalog.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The most nodes that a statement may have once its definitions are expanded.
inline constexpr size_t kMostNodes = 100'000;

// What a statement was found to use.
struct Uses {
  struct Respelling {
    size_t end;
    std::string text;
  };

  std::set<std::string> properties;
  std::set<std::string> relations;  // of atoms, as SQL names
  // The statement's atoms by position, schema-qualified so that stored text needs no search path.
  std::map<size_t, Respelling> atoms;
  std::vector<std::string> notices;
  // About phrases that are legal and often not meant. Only the reading shows them.
  std::vector<std::string> remarks;
  // Whether the rows are all of the latest date, and so tell how each stock stands now.
  bool is_of_latest_date = false;
  // If the latest date was the market's, the days from which it came.
  std::shared_ptr<const MarketDays> market_days;
};

Uses resolve(Query& query, const Catalog& catalog);

// Resolves the body as if the definition had been made, and was applied to each stock.
Uses resolve(Define& define, const Catalog& catalog);

}  // namespace mimsy::language
