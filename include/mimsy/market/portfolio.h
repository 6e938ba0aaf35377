// A portfolio's worth, cash, profit and returns, day by day.
#pragma once

#include "mimsy/market/market.h"

namespace mimsy {

// A holding, or a line of a ledger.
struct Entry {
  // All but the last are named by kActions.
  enum class Action {
    kBuy,
    kSell,
    kShort,
    kCover,
    kDividend,
    kInterest,
    kFee,
    kDeposit,
    kWithdrawal,
    kHolding
  };

  bool has_shares() const { return action <= Action::kCover || action == Action::kHolding; }

  Action action;
  std::optional<Day> day;  // only a holding may lack it, and is then in today's shares
  std::string symbol = {};
  double shares = 0;  // below 0 for a sale
  double price = 0;   // of each share; NaN if it is not known
  double fee = 0;
  double amount = 0;          // the cash that comes in, other than for shares
  std::string currency = {};  // if it is not the symbol's, or with no symbol, the portfolio's
  std::string id = {};        // the broker's
};

inline constexpr std::array<std::string_view, 9> kActions{
    "buy", "sell", "short", "cover", "dividend", "interest", "fee", "deposit", "withdrawal"};

// A line of a ledger as SQL writes a mimsy.trade.
std::string format_entry(const Entry& entry);

// The one currency that the entries are known to be in, if any. Several are an error.
std::string sole_currency(std::span<const Entry> entries, const Market& market);

// The names of the series that portfolio_series() can give.
std::span<const std::string_view> portfolio_functions();
// In lower case, and with "realised" for "realized". Nothing if it is none of those.
std::optional<std::string> find_portfolio_function(std::string_view name);

struct Currencies {
  std::string
      own;  // of the amounts whose currency is not known; if it is empty, they are not converted
  std::string shown;  // that all are converted to; it is empty only if no currency is known
};

// The holdings come first, and then the ledger in order of day. Symbols are as stored.
Series portfolio_series(std::string_view function, std::span<const Entry> entries,
                        const Currencies& currencies, const Market& market);

}  // namespace mimsy
