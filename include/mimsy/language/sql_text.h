// Values and names as SQL text.
#pragma once

#include <string>

#include "mimsy/series/period.h"

namespace mimsy::language {

std::string sql_string(std::string_view text);
std::string sql_period(Period period);

// For use after AS, where even a keyword needs no quotes.
std::string sql_alias(std::string_view name);

// A string as Mimsy writes it.
std::string mimsy_string(std::string_view text);

}  // namespace mimsy::language
