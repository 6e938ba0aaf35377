// The steps that go through many stocks.
#include "mimsy/language/universes.h"

#include <fmt/format.h>

#include <algorithm>

#include "mimsy/language/sql_text.h"

namespace mimsy::language {

Ref plan_stocks(Steps& steps, const Universe& universe) {
  if (universe.kind == Universe::Kind::kAll) return steps.call("stocks_and_funds", {});
  if (universe.kind == Universe::Kind::kEverySymbol) return steps.call("stocks", {});
  if (universe.kind == Universe::Kind::kGroup) return steps.call("members", {universe.group});
  std::vector<std::string> literals(universe.symbols.size());
  std::ranges::transform(universe.symbols, literals.begin(), sql_string);
  return steps.call(kVerbatim,
                    {Sql{fmt::format("pg_catalog.unnest(CAST(ARRAY[{}] AS pg_catalog.text[]))",
                                     fmt::join(literals, ", "))}});
}

Ref while_member(Steps& steps, const Universe& universe, Ref series) {
  if (universe.kind != Universe::Kind::kGroup) return series;
  return steps.call("during", {series, steps.call("membership", {CurrentStock{}, universe.group})});
}

Ref plan_section(Steps& steps, const Universe& universe, const std::string& method, int count,
                 const Term& key, Ref series) {
  return steps.call(kSection,
                    {plan_stocks(steps, universe), method, Period(count), key, series,
                     Date{kFirstDay}, Date{kLastDay}},
                    method + " section");
}

}  // namespace mimsy::language
