// Other names for symbols.
#include "mimsy/catalog/aliases.h"

#include "mimsy/catalog/tables.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/pg/datums.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

bool has_aliases(const Dataset& dataset) {
  bool any = false;
  scan_catalog(
      "alias", "alias_pkey", {{0, dataset.id}}, [&](const Datum*, const bool*) { any = true; }, 1);
  return any;
}

// The alias and symbol of the rows for which `key` is one of `names`, in lower case.
std::vector<std::pair<std::string, std::string>> find_aliases(const Dataset& dataset,
                                                              std::string_view key,
                                                              std::span<const std::string> names) {
  if (names.empty() || !dataset.shows_lists || !has_aliases(dataset)) return {};
  std::vector<std::string> literals;
  for (const std::string& name : names) literals.push_back(language::sql_string(lower(name)));
  std::vector<std::pair<std::string, std::string>> rows;
  query_catalog(
      fmt::format("SELECT alias, symbol FROM mimsy_catalog.alias WHERE dataset = {} AND {} IN ({})",
                  dataset.id, key, fmt::join(literals, ", ")),
      [&](const Datum* values, const bool*) {
        rows.emplace_back(text_view(values[0]), text_view(values[1]));
      });
  return rows;
}

}  // namespace

std::map<std::string, std::vector<std::string>> Aliases::symbols_of(
    std::span<const std::string> names) const {
  std::map<std::string, std::vector<std::string>> symbols;
  for (const Dataset& dataset : datasets_) {
    std::map<std::string, std::vector<std::string>> in_dataset;
    for (auto& [alias, symbol] : find_aliases(dataset, "key", names)) {
      in_dataset[lower(alias)].push_back(std::move(symbol));
    }
    symbols.merge(in_dataset);
  }
  return symbols;
}

std::vector<std::string> Aliases::aliases_of(std::span<const std::string> symbols) const {
  std::vector<std::string> aliases;
  for (const Dataset& dataset : datasets_) {
    for (auto& [alias, symbol] : find_aliases(dataset, "lower(symbol)", symbols)) {
      aliases.push_back(std::move(alias));
    }
  }
  return aliases;
}

std::string only_meaning(std::string_view alias, std::vector<std::string> meanings) {
  meanings = sorted_unique(std::move(meanings));
  if (meanings.size() == 1) return std::move(meanings.front());
  throw Error(sqlstate::kAmbiguous, R"(alias "{}" could be "{}" or "{}")", alias, meanings.at(0),
              meanings.at(1));
}

}  // namespace mimsy::postgres
