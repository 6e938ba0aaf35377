// Refuses to add, compare or rank amounts that are known to be in different currencies.
#include "mimsy/currency.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

void refuse_several(std::vector<std::string> codes, std::string_view verb, size_t position) {
  codes = sorted_unique(std::move(codes));
  if (codes.size() < 2) return;
  throw Error(sqlstate::kTypeMismatch, "amounts in {} and in {} cannot be {}", codes[0], codes[1],
              verb)
      .with_hint(fmt::format(
          R"(Convert them: write "in {}" after each, or after the whole in parentheses.)",
          lower(usual_currency(codes))))
      .at(position);
}

}  // namespace

std::vector<std::string> Resolver::currencies_in(const Universe& stocks) const {
  using enum Universe::Kind;
  std::vector<std::string> codes;
  for (const auto& [symbol, code] : catalog_.currencies()) {
    if (position_in(codes, code)) continue;
    const bool is_among = stocks.kind == kGroup ? catalog_.group(stocks.group).contains(symbol)
                          : stocks.kind == kAll || stocks.kind == kEverySymbol
                              ? catalog_.find_symbol(symbol) && (stocks.kind == kEverySymbol ||
                                                                 catalog_.is_stock_or_fund(symbol))
                              : std::ranges::binary_search(stocks.symbols, symbol);
    if (is_among) codes.push_back(code);
  }
  return sorted_unique(std::move(codes));
}

bool Resolver::keeps_currencies_apart(std::string_view label) const {
  if (catalog_.currencies().empty() || !find_label(catalog_.labels(), label)) return false;
  std::map<std::string_view, std::string_view> codes;  // by value
  return std::ranges::all_of(catalog_.labels_in(label), [&](const auto& entry) {
    const auto own = catalog_.currencies().find(entry.first);
    return own == catalog_.currencies().end() ||
           codes.try_emplace(entry.second, own->second).first->second == own->second;
  });
}

void Resolver::require_one_currency(const Node& node, std::string_view verb) const {
  // A logarithm keeps the order of its amounts.
  if (const auto* function = std::get_if<Function>(&node.form);
      function != nullptr && is_in_list(function->operation->name, "log sqrt"))
    return require_one_currency(*function->operand, verb);
  if (node.money.of == Money::Of::kEachStock && !assumed_)
    refuse_several(currencies_in(*stocks_), verb, node.position);
}

void Resolver::require_one_currency(const Node& a, const Node& b, std::string_view verb) const {
  using enum Money::Of;
  if (a.money == b.money || a.money.of == kNothing || b.money.of == kNothing || assumed_) return;
  std::vector<std::string> codes;
  for (const auto& [of, name] : {a.money, b.money}) {
    const std::vector<std::string> symbols =
        of == kPortfolio ? catalog_.symbols_held(name) : std::vector{name};
    codes = joined(
        std::move(codes),
        of == kCode
            ? std::vector{name}
            : currencies_in(of == kEachStock ? *stocks_
                                             : Universe{Universe::Kind::kList, {}, {}, symbols}));
    if (codes.empty()) return;
  }
  refuse_several(std::move(codes), verb, b.position);
}

}  // namespace mimsy::language
