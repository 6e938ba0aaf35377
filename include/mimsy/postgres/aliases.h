// Other names for symbols: the rows of mimsy.alias.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace mimsy::postgres {

// For each of `names` that is an alias, in lower case, the symbols that it stands for.
std::map<std::string, std::vector<std::string>> symbols_of_aliases(
    std::span<const std::string> names);

std::vector<std::string> aliases_of_symbols(std::span<const std::string> symbols);

// The only one of `meanings`, or an error that names two.
std::string only_meaning(std::string_view alias, std::vector<std::string> meanings);

}  // namespace mimsy::postgres
