// The codes of currencies.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace mimsy {

// The column of the master that has a symbol's currency.
inline constexpr std::string_view kCurrencyColumn = "currency";

// Any three letters, in capitals. Pence and the like have codes of their own, so GBp is GBX.
std::optional<std::string> currency_code(std::string_view text);
// The same, but only for a currency that is in use, so that other words are not taken for one.
std::optional<std::string> well_known_currency(std::string_view text);
// As currency_code(), but anything else is an error.
std::string require_currency(std::string_view text);

// The currency in which rates are quoted, and how many of `code` make one of it: GBP and 100 for
// GBX.
std::pair<std::string, double> quoted_currency(const std::string& code);

// The one to offer for a conversion of some that differ.
std::string usual_currency(std::span<const std::string> codes);

}  // namespace mimsy
