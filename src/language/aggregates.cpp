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

void resolve_aggregate(Aggregate& aggregate, const Catalog& catalog) {
  std::string& name = aggregate.name.text;
  if (const std::optional<std::string_view> built_in = find_aggregate(name)) {
    name = *built_in;
    return;
  }
  const std::optional<NamedObject> object = catalog.find_object(ObjectKind::kAggregate, name);
  if (!object) {
    std::vector<std::string> names = catalog.object_names(ObjectKind::kAggregate);
    for (const Operation& operation : operations()) {
      if (operation.role == Role::kAggregate) names.emplace_back(operation.name);
    }
    throw Error(sqlstate::kUnknownFunction, "unknown aggregate \"{}\"", abbreviate(name))
        .with_hint(did_you_mean(name, names));
  }
  aggregate.user = catalog.function_of(*object);
  if (aggregate.user->takes_series &&
      !(aggregate.period && std::holds_alternative<int>(*aggregate.period))) {
    throw Error(sqlstate::kBadArgument, "aggregate \"{}\" needs a period in days", name);
  }
}

}  // namespace mimsy::language
