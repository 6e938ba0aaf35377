// Looks up names that must exist.
#include "mimsy/language/catalog.h"

#include "mimsy/language/indicators.h"
#include "mimsy/text.h"

namespace mimsy::language {

std::string require_symbol(const Catalog& catalog, std::string_view name) {
  if (std::optional<std::string> symbol = catalog.find_symbol(name)) return std::move(*symbol);
  const std::vector<std::string> known = catalog.symbols();
  catalog.explain_absence(looks_misspelt(name, known));
  throw Error(sqlstate::kUnknownObject, "unknown symbol \"{}\"", abbreviate(name))
      .with_hint(did_you_mean(name, known));
}

std::string require_property(const Catalog& catalog, std::string_view name) {
  if (std::optional<std::string> found = catalog.find_property(name)) return std::move(*found);
  const std::vector<std::string> known = all_properties(catalog);
  catalog.explain_absence(looks_misspelt(name, known));
  throw Error(sqlstate::kUnknownProperty, "unknown property \"{}\"", abbreviate(name))
      .with_hint(did_you_mean(name, known));
}

std::string require_portfolio(const Catalog& catalog, std::string_view name) {
  if (auto found = catalog.find_object(ObjectKind::kPortfolio, name)) return std::move(found->name);
  throw Error(sqlstate::kUnknownObject, "unknown portfolio \"{}\"", abbreviate(name))
      .with_hint(did_you_mean(name, catalog.object_names(ObjectKind::kPortfolio)));
}

std::optional<std::string> find_label(std::span<const std::string> labels, std::string_view name) {
  for (const std::string& label : labels) {
    if (same_word(label, name) || same_word(snake_case(label), name)) return label;
  }
  return {};
}

std::string require_label(const Catalog& catalog, std::string_view name) {
  const std::vector<std::string> labels = catalog.labels();
  if (std::optional<std::string> found = find_label(labels, name)) return std::move(*found);
  throw Error(sqlstate::kUnknownProperty, "the master has no column \"{}\"", abbreviate(name))
      .with_hint(labels.empty()
                     ? "Load a file with a row for each symbol, and a column such as sector."
                     : did_you_mean(name, labels));
}

std::string require_symbol_in(const Catalog& catalog, std::string_view portfolio,
                              std::string_view name) {
  if (std::optional<std::string> stored = catalog.find_symbol(name)) return *stored;
  const std::vector<std::string> held = catalog.symbols_held(portfolio);
  const auto found = std::ranges::find_if(held, std::bind_front(same_word, name));
  return found != held.end() ? *found : require_symbol(catalog, name);
}

std::vector<std::string> all_properties(const Catalog& catalog) {
  std::vector<std::string> names =
      joined(catalog.properties(), catalog.object_names(ObjectKind::kDefinition));
  for (const Indicator& indicator : indicators()) names.emplace_back(indicator.name);
  return names;
}

std::optional<NamedObject> indicator_named(std::string_view name) {
  const Indicator* found = find_indicator(name);
  if (found == nullptr) return {};
  return NamedObject{std::string(found->name), std::string(found->body), true};
}

std::optional<NamedObject> find_definition(const Catalog& catalog, std::string_view name) {
  const std::optional<NamedObject> stored = catalog.find_object(ObjectKind::kDefinition, name);
  return stored ? stored : indicator_named(name);
}

}  // namespace mimsy::language
