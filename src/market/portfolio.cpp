// The value of holdings, day by day.
#include "mimsy/market/portfolio.h"

#include <algorithm>
#include <numeric>

#include "mimsy/interrupt.h"
#include "mimsy/market/stock.h"
#include "mimsy/series/series.h"
#include "mimsy/series/windows.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

// A lot in today's shares.
struct Holding {
  std::string_view stock;
  double shares;
  double price;
  std::optional<Day> bought;
};

// Many lots may be of one stock, and all the stocks' series may not fit in memory together. So each
// is read when it is needed, and kept only while memory is plentiful.
class Portfolio {
 public:
  Portfolio(std::span<const Lot> lots, const Market& market,
            const std::function<std::string(std::string_view)>& stored_symbol)
      : market_(market) {
    std::map<std::string_view, Splits> splits;
    for (const auto& [name, shares, price, bought] : lots) {
      check_interrupt();
      const auto [entry, is_new] = symbols_.try_emplace(name, name);
      if (is_new && close_of(name).days.empty()) entry->second = stored_symbol(name);
      const std::string& symbol = entry->second;
      if (bought && !splits.contains(symbol)) splits[symbol] = Stock(market, symbol).splits();
      // A dated lot is in the shares of its day, and the closes are in today's.
      const double growth = bought ? split_factor_since(splits[symbol], *bought) : 1;
      holdings.push_back({symbol, shares * growth, price / growth, bought});
    }
  }

  Series close_of(std::string_view stock) const { return read(stock, "close"); }
  Series returns_of(std::string_view stock) const { return read(stock, "ret"); }

  std::vector<Holding> holdings;

 private:
  Series read(std::string_view stock, std::string_view property) const {
    if (const auto found = kept_.find({stock, property}); found != kept_.end())
      return found->second;
    Series series = Stock(market_, stock).whole(property);
    if (!memory_account.is_half_used()) kept_[{stock, property}] = series;
    return series;
  }

  const Market& market_;
  std::map<std::string_view, std::string> symbols_;  // as stored, by the names that the lots give
  mutable std::map<std::pair<std::string_view, std::string_view>, Series> kept_;
};

// Past the calendar if it never has a price.
Day counts_from(const Holding& holding, const Series& close) {
  if (close.days.empty()) return kLastDay + 1;
  return std::max(close.days.first(), holding.bought.value_or(kFirstDay));
}

Days portfolio_days(const Portfolio& portfolio) {
  Days days;
  Day earliest = kLastDay + 1;
  Day all_priced = kFirstDay;
  for (const Holding& holding : portfolio.holdings) {
    check_interrupt();
    const Series close = portfolio.close_of(holding.stock);
    days = days | close.days;
    earliest = std::min(earliest, counts_from(holding, close));
    if (!holding.bought) all_priced = std::max(all_priced, counts_from(holding, close));
  }
  return days.between({std::max(earliest, all_priced), kLastDay});
}

// Adds shares * the last close to `totals`, which has a place for each of `days`.
void add_holding(const Holding& holding, const Series& close, const Days& days, double* totals) {
  const Day first = counts_from(holding, close);
  size_t total = days.count_before(first);
  if (total == days.size()) return;
  size_t price = close.days.count_before(days.at(total));
  const auto add_priced_days = [&](size_t end) {
    add_scaled(close.values.span().subspan(price, end - total), holding.shares, totals + total);
    price += end - total;
    total = end;
  };
  for (const uint32_t gap :
       days.indexes_of((days - close.days).between({first, close.days.last()}))) {
    if (gap > total) add_priced_days(gap);
    totals[total++] += holding.shares * close.values[price - 1];
  }
  add_priced_days(std::max(total, days.count_before(close.days.last() + 1)));
  const double last_value = holding.shares * close.values[close.size() - 1];
  for (double& later : std::span(totals + total, days.size() - total)) later += last_value;
}

Series sizes_of(const Series& series) {
  return {series.days, calculate(Unary::kAbs, series.values).values};
}

// For each share. Where there is no return, it is the move in the close.
Series gains_of(const Series& close, const Series& returns) {
  const Series before = shift(close, -1);
  const Series invested = sizes_of(before);
  return fill_gaps(calculate(Arithmetic::kMultiply, &invested, &returns),
                   calculate(Arithmetic::kSubtract, &close, &before));
}

Series portfolio_value(const Portfolio& portfolio) {
  const Days days = portfolio_days(portfolio);
  // Long and short are summed apart, so that a perfect hedge is worth exactly nothing.
  Values long_side(days.size(), 0);
  Values short_side(days.size(), 0);
  for (const Holding& holding : portfolio.holdings) {
    check_interrupt();
    add_holding(holding, portfolio.close_of(holding.stock), days,
                (holding.shares < 0 ? short_side : long_side).data());
  }
  return keep_finite(days, calculate(Arithmetic::kAdd, long_side, short_side, days.size()).values);
}

Series portfolio_position(const Portfolio& portfolio) {
  const Series value = portfolio_value(portfolio);
  Values paid(value.size(), 0);
  for (const Holding& holding : portfolio.holdings) {
    check_interrupt();
    const Series close = portfolio.close_of(holding.stock);
    const size_t begin = value.days.count_before(counts_from(holding, close));
    if (begin < paid.size()) paid[begin] += holding.shares * holding.price;
  }
  std::partial_sum(paid.data(), paid.data() + paid.size(), paid.data());
  const Series cost = keep_finite(value.days, paid);
  return calculate(Arithmetic::kSubtract, &value, &cost);
}

Series portfolio_returns(const Portfolio& portfolio) {
  const Series value = portfolio_value(portfolio);
  // Summed apart, so that gains and losses that cancel leave exactly nothing.
  Values gains(value.size(), 0);
  Values losses(value.size(), 0);
  for (const Holding& holding : portfolio.holdings) {
    check_interrupt();
    const Series close = portfolio.close_of(holding.stock);
    // It gains on the days after one on which it was counted.
    const size_t first = value.days.count_before(counts_from(holding, close));
    if (first == value.size()) continue;
    const Series gain = gains_of(close, portfolio.returns_of(holding.stock))
                            .between({value.days.at(first) + 1, kLastDay});
    size_t next = 0;
    for (const uint32_t day : value.days.indexes_of(gain.days)) {
      const double amount = holding.shares * gain.values[next++];
      (amount < 0 ? losses : gains)[day] += amount;
    }
  }
  const Series gained =
      series_from(value.days, calculate(Arithmetic::kAdd, gains, losses, gains.size()));
  const Series before = sizes_of(shift(value, -1));
  return calculate(Arithmetic::kDivide, &gained, &before);
}

Series portfolio_drawdown(const Portfolio& portfolio) {
  const Series value = portfolio_value(portfolio);
  if (value.days.empty()) return {};
  const Series returns = portfolio_returns(portfolio);
  const Days days = returns.days | value.days.slice(0, 1);
  Values growth(days.size(), 1);
  for (size_t i = 1; i < growth.size(); ++i)
    growth[i] = growth[i - 1] * (1 + returns.values[i - 1]);
  const Series index = keep_finite(days, growth);
  const Series peak = window(Fold::kMax, index, {});
  const Series change = calculate(Arithmetic::kPercentChange, &index, &peak);
  return calculate(Arithmetic::kMultiply, -1.0, &change);
}

}  // namespace

Series portfolio_series(std::string_view function, std::span<const Lot> lots, const Market& market,
                        const std::function<std::string(std::string_view)>& stored_symbol) {
  const std::array<Series (*)(const Portfolio&), kPortfolioFunctions.size()> functions{
      portfolio_value, portfolio_position, portfolio_returns, portfolio_drawdown};
  return functions.at(*position_in(kPortfolioFunctions, function))(
      Portfolio(lots, market, stored_symbol));
}

}  // namespace mimsy
