// The codes of currencies.
#include "mimsy/currency.h"

#include <array>

#include "mimsy/error.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

struct Hundredth {
  std::string_view code;
  std::string_view spelling;  // which differs from the whole currency's only in case
  std::string_view whole;
};

constexpr auto kHundredths = std::to_array<Hundredth>(
    {{"GBX", "GBp", "GBP"}, {"ZAC", "ZAc", "ZAR"}, {"ILA", "ILa", "ILS"}, {"USX", "USd", "USD"}});

constexpr std::string_view kWellKnown =
    "AED ARS AUD BDT BGN BHD BRL BTC CAD CHF CLP CNH CNY COP CZK DKK EGP ETH EUR GBP GBX GHS HKD "
    "HRK HUF IDR ILA ILS INR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP "
    "PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD USX UYU VND XAU ZAC ZAR";

}  // namespace

std::optional<std::string> currency_code(std::string_view text) {
  text = trim(text);
  if (text.size() != 3 || !std::ranges::all_of(text, is_letter)) return {};
  if (const auto place = position_in(kHundredths, text, &Hundredth::spelling))
    return std::string(kHundredths.at(*place).code);
  std::string code = lower(text);
  for (char& letter : code) letter = static_cast<char>(letter - 'a' + 'A');
  return code;
}

std::optional<std::string> well_known_currency(std::string_view text) {
  std::optional<std::string> code = currency_code(text);
  return code && is_in_list(*code, kWellKnown) ? code : std::nullopt;
}

std::string require_currency(std::string_view text) {
  if (std::optional<std::string> code = currency_code(text)) return *code;
  throw Error(sqlstate::kBadArgument, R"(a currency is three letters, such as USD, not "{}")",
              abbreviate(text));
}

std::pair<std::string, double> quoted_currency(const std::string& code) {
  const auto place = position_in(kHundredths, code, &Hundredth::code);
  if (!place) return {code, 1};
  return {std::string(kHundredths.at(*place).whole), 100};
}

std::string usual_currency(std::span<const std::string> codes) {
  return position_in(codes, "USD") ? "USD" : quoted_currency(codes.front()).first;
}

}  // namespace mimsy
