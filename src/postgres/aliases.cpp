// Other names for symbols.
#include "mimsy/postgres/aliases.h"

#include "mimsy/language/sql_text.h"
#include "mimsy/postgres/cursor.h"
#include "mimsy/postgres/datums.h"
#include "mimsy/postgres/names.h"
#include "mimsy/postgres/relation.h"
#include "mimsy/text.h"

namespace mimsy::postgres {
namespace {

// The alias and symbol of the rows whose `column` is one of `names`, in any case.
std::vector<std::pair<std::string, std::string>> find_rows(std::string_view column,
                                                           std::span<const std::string> names) {
  const OpenRelation table(catalog_table("alias"), AccessShareLock);
  if (names.empty() || call([&] { return RelationGetNumberOfBlocks(table); }) == 0) return {};
  std::vector<std::string> literals;
  for (const std::string& name : names) literals.push_back(language::sql_string(lower(name)));
  std::vector<std::pair<std::string, std::string>> rows;
  for_each_row(fmt::format("SELECT alias, symbol FROM mimsy.alias WHERE pg_catalog.lower({}) "
                           "OPERATOR(pg_catalog.=) ANY (ARRAY[{}])",
                           column, fmt::join(literals, ", ")),
               [&](const Datum* values, const bool*) {
                 rows.emplace_back(text_view(values[0]), text_view(values[1]));
               });
  return rows;
}

}  // namespace

std::map<std::string, std::vector<std::string>> symbols_of_aliases(
    std::span<const std::string> names) {
  std::map<std::string, std::vector<std::string>> symbols;
  for (auto& [alias, symbol] : find_rows("alias", names))
    symbols[lower(alias)].push_back(std::move(symbol));
  return symbols;
}

std::vector<std::string> aliases_of_symbols(std::span<const std::string> symbols) {
  std::vector<std::string> aliases;
  for (auto& [alias, symbol] : find_rows("symbol", symbols)) aliases.push_back(std::move(alias));
  return aliases;
}

std::string only_meaning(std::string_view alias, std::vector<std::string> meanings) {
  meanings = sorted_unique(std::move(meanings));
  if (meanings.size() == 1) return std::move(meanings.front());
  throw Error(sqlstate::kAmbiguous, R"(alias "{}" could be "{}" or "{}")", alias, meanings.at(0),
              meanings.at(1));
}

}  // namespace mimsy::postgres
