// The names that may fill a gap in a statement, and what stands in for them until one is chosen.
#pragma once

#include <functional>

#include "mimsy/language/catalog.h"
#include "mimsy/language/marks.h"

namespace mimsy::language {

class Vocabulary {
 public:
  // Gives the groups that have lists of members. Each value in the master is a group too.
  using ListGroups = std::function<std::vector<std::string>()>;

  // The stand-ins use the first symbol that `text` names, so that they are in its currency.
  Vocabulary(const Catalog& catalog, ListGroups groups, std::string_view text);

  const Catalog& catalog() const { return catalog_; }
  // Empty for a sort that is not a name. A label is a value of `column`.
  std::vector<std::string> names(Sort sort, std::string_view column = {}) const;
  // The market's latest date, or today if there are no prices.
  Day latest() const;
  // Words that can be parsed in the place of the gap that comes next in `tokens`.
  std::string stand_in(Sort sort, const Tokens& tokens, bool has_stock) const;

 private:
  const std::string& symbol() const;

  const Catalog& catalog_;
  ListGroups list_groups_;
  std::string_view text_;
  // Each of these takes a look at the database, so it is found when it is first needed.
  mutable std::optional<std::string> symbol_;
  mutable std::optional<std::vector<std::string>> groups_;
  mutable std::optional<Day> latest_;
};

// A name as it is written in a statement, in quotes if it would otherwise mean something else.
std::string spelled(Sort sort, std::string_view name, const Catalog& catalog);

}  // namespace mimsy::language
