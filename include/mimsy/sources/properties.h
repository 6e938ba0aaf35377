// Reads a property of a symbol: the stored column if it has values, and otherwise for the CRSP
// series (ret, cap, stdev, beta, betaret), dividend and split, one derived from others. Those bind
// only to the columns that come with the prices, so that no saved name or side table changes them.
#pragma once

#include "mimsy/market/returns.h"
#include "mimsy/sinks/deciles.h"
#include "mimsy/sources/sources.h"

namespace mimsy::postgres {

// The setting mimsy.market.
std::string_view market_symbol();
void define_market_setting();

std::span<const std::string> derived_properties();

// The stored properties that reading this one may need, itself included.
std::vector<std::string_view> inputs_of(std::string_view property);

// Names must be spelt as stored.
class Properties {
 public:
  // A shard is given the market's returns.
  Properties(const Sources& sources, const language::Catalog& catalog,
             const std::optional<Series>& market_returns)
      : sources_(sources), catalog_(catalog), market_(market_returns) {}

  // Nothing if it is neither stored nor derived for that symbol.
  std::optional<fastarray::ColumnExcerpt> read(std::string_view symbol, std::string_view property,
                                               fastarray::Focus focus, Shares shares) const;
  // An input of the derived ones: restated, and empty if there is none. The property may be in any
  // case.
  Series whole(std::string_view symbol, std::string_view property) const;
  Series market_returns() const;

  // Whether that source is enough, with the market and the actions, for a stock that no other has.
  bool needs_only(const Source& source, std::string_view property) const;

 private:
  Series returns(std::string_view symbol) const;
  Series actions(std::string_view symbol, std::string_view property, Shares shares) const;
  Series derive(std::string_view symbol, std::string_view property, Shares shares) const;
  const MarketReturns& market() const;
  const DecileMeans& beta_deciles() const;

  const Sources& sources_;
  const language::Catalog& catalog_;
  // These serve every stock of a query.
  mutable std::optional<MarketReturns> market_;
  mutable std::optional<DecileMeans> beta_deciles_;
};

}  // namespace mimsy::postgres
