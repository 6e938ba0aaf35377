// The aggregates that queries can name.
#include "mimsy/language/aggregates.h"

#include "mimsy/error.h"
#include "mimsy/series/operations.h"
#include "mimsy/text.h"

namespace mimsy::language {

std::optional<std::string_view> find_aggregate(std::string_view word) {
  if (same_word(word, "avg")) word = "average";
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kAggregate && same_word(operation.name, word)) {
      return operation.name;
    }
  }
  return {};
}

std::string_view require_aggregate(const Name& name) {
  if (const std::optional<std::string_view> found = find_aggregate(name.text)) return *found;
  std::vector<std::string> names;
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kAggregate) names.emplace_back(operation.name);
  }
  throw Error(sqlstate::kUnknownFunction, "unknown aggregate \"{}\"", abbreviate(name.text))
      .with_hint(did_you_mean(name.text, names))
      .at(name.position);
}

}  // namespace mimsy::language
