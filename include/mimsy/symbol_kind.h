// What a symbol stands for. Screens and ranks cover only stocks and funds.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mimsy {

enum class SymbolKind : uint8_t {
  kStock,
  kFund,
  kIndex,
  kRate,
  kFactor,
  kCurrency,
  kFuture,
  kSeries
};
inline constexpr std::array<std::string_view, 8> kKindNames{
    "stock", "fund", "index", "rate", "factor", "currency", "future", "series"};

// The column of the master that holds a kind's name.
inline constexpr std::string_view kKindColumn = "kind";

inline std::string_view name_of(SymbolKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}
inline bool counts_as_stock(SymbolKind kind) { return kind <= SymbolKind::kFund; }

// By the signs that Yahoo and others give a symbol.
inline SymbolKind kind_by_sign(std::string_view symbol) {
  if (symbol.starts_with('^')) return SymbolKind::kIndex;
  if (symbol.ends_with("=X")) return SymbolKind::kCurrency;
  return symbol.ends_with("=F") ? SymbolKind::kFuture : SymbolKind::kStock;
}

}  // namespace mimsy
