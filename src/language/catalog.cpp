// Looks up names that must exist.
#include "mimsy/language/catalog.h"

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy::language {

std::string require_symbol(const Catalog& catalog, std::string_view name) {
  if (std::optional<std::string> symbol = catalog.find_symbol(name)) return std::move(*symbol);
  catalog.explain_absence();
  throw Error(sqlstate::kUnknownObject, "unknown symbol \"{}\"", abbreviate(name))
      .with_hint(did_you_mean(name, catalog.symbols()));
}

std::string require_property(const Catalog& catalog, std::string_view name) {
  if (std::optional<std::string> found = catalog.find_property(name)) return std::move(*found);
  catalog.explain_absence();
  throw Error(sqlstate::kUnknownProperty, "unknown property \"{}\"", abbreviate(name))
      .with_hint(did_you_mean(name, catalog.properties()));
}

}  // namespace mimsy::language
