// What the translator asks of the database.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mimsy::language {

class Catalog {
 public:
  virtual ~Catalog() = default;

  // The stored spelling of a name that may differ from it in case.
  virtual std::optional<std::string> find_symbol(std::string_view name) const = 0;
  virtual std::optional<std::string> find_property(std::string_view name) const = 0;

  virtual std::vector<std::string> symbols() const = 0;
  virtual std::vector<std::string> properties() const = 0;

  // Throws a better error than "unknown name", if there is one: nothing has been loaded, or the
  // user may not read it.
  virtual void explain_absence() const = 0;
};

// These throw an error that suggests the nearest name.
std::string require_symbol(const Catalog& catalog, std::string_view name);
std::string require_property(const Catalog& catalog, std::string_view name);

}  // namespace mimsy::language
