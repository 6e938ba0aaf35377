// The aggregates and functions that queries can name, in any case.
#pragma once

#include "mimsy/language/catalog.h"

namespace mimsy::language {

// Counts the days on which a condition is true, or a series has a value.
inline constexpr std::string_view kCount = "count";
// The fraction of them on which a condition is true.
inline constexpr std::string_view kShare = "share";

// The canonical name of an aggregate: in lower case, with "avg" spelt as "average".
std::string aggregate_name(std::string_view word);

std::vector<std::string> built_in_aggregates();
bool is_built_in(std::string_view word);

// Whether "WORD of ibm" is always the aggregate. For the others, such as stdev, a property comes
// first.
bool hides_property(std::string_view word);

// Whether it is a built-in aggregate that must have a window or a period, such as volatility.
bool is_statistic(std::string_view word);
// Whether its operand may be a condition.
bool counts_days(std::string_view word);

bool takes_two_series(std::string_view word);
bool goes_across(std::string_view word);
bool is_rank(std::string_view word);

// Finds a built-in function, such as log. Null if there is none of that name.
// How many quantiles a word such as "quintile" sorts stocks into, or 0.
int quantiles_named(std::string_view word);
// Whether a cross-section gives each stock a series of its own, as a rank or a z-score does.
bool is_for_each_stock(std::string_view method);
// Whether no definition may take the name. Any other built-in word gives way to a user's.
bool is_reserved(std::string_view word);

const Operation* find_function(std::string_view word);

// Sets a built-in aggregate's canonical name, or a user's aggregate's function, and checks its use.
void resolve_aggregate(Aggregate& aggregate, const Catalog& catalog);

}  // namespace mimsy::language
