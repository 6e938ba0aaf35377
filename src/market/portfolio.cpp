// A portfolio's series, from its books.
#include "mimsy/market/portfolio.h"

#include "mimsy/currency.h"
#include "mimsy/market/books.h"
#include "mimsy/text.h"

namespace mimsy {
namespace {

Values sum_of(const Values& a, const Values& b, Arithmetic op = Arithmetic::kAdd) {
  return calculate(op, a, b, a.size()).values;
}
Values difference_of(const Values& a, const Values& b) {
  return sum_of(a, b, Arithmetic::kSubtract);
}

// What is left of changes that cancel is exactly 0.
Values running_total(const Values& changes) {
  Values totals(changes.size());
  double total = 0;
  for (size_t i = 0; i < changes.size(); ++i) {
    const double sum = total + changes[i];
    totals[i] = total = std::abs(sum) <= kTie * std::abs(total) ? 0 : sum;
  }
  return totals;
}

Values holdings_of(const Books& books) { return sum_of(books.longs, books.shorts); }
Values exposure_of(const Books& books) {
  return sum_of(calculate(Unary::kAbs, books.longs).values,
                calculate(Unary::kAbs, books.shorts).values);
}

// The cash that trades, income and fees bring in on each day.
Values takings_of(const Books& books) {
  return difference_of(difference_of(books.income, books.fees), books.paid);
}

Values profit_of(const Books& books) {
  return sum_of(holdings_of(books), running_total(takings_of(books)));
}

size_t first_deposit_in(const Books& books) {
  const std::span deposits = books.deposits.span();
  return std::ranges::find_if(deposits, [](double amount) { return amount != 0; }) -
         deposits.begin();
}

// There is none until the first deposit. That pays what is owed from before it, as far as it can,
// and the rest is taken to have been paid from outside.
Values cash_of(const Books& books) {
  const size_t first = first_deposit_in(books);
  if (first == books.days.size()) return {first, 0};
  Values changes = sum_of(sum_of(takings_of(books), books.brought),
                          difference_of(books.deposits, books.withdrawals));
  double earlier = 0;
  for (size_t i = 0; i < first; ++i) earlier += std::exchange(changes[i], 0);
  changes[first] += std::max(earlier, -books.deposits[first]);
  return running_total(changes);
}

Values value_of(const Books& books) { return sum_of(holdings_of(books), cash_of(books)); }

// Each day's gain, as a part of the money that earned it. Money comes in at the start of a day, and
// leaves at its end.
Values returns_of(const Books& books) {
  const Values gained = sum_of(books.gains, books.losses);
  const Values value = value_of(books);
  const Values exposure = exposure_of(books);
  const size_t first_deposit = first_deposit_in(books);
  Values returns(gained.size());
  for (size_t i = 0; i < returns.size(); ++i) {
    const double held = i == 0 ? 0 : exposure[i - 1];
    const double at_stake =
        std::max({held, held + books.opened[i] - books.closed[i], books.opened[i]});
    const double equity = i < first_deposit    ? 0
                          : i == first_deposit ? value[i] - gained[i] + books.withdrawals[i]
                                               : value[i - 1] + books.deposits[i];
    returns[i] = gained[i] / (equity > 0 ? equity : at_stake);
  }
  return returns;
}

Values drawdown_of(const Books& books) {
  Values falls = returns_of(books);
  double growth = 1;
  double peak = 1;
  for (size_t i = 0; i < falls.size(); ++i) {
    growth *= std::isfinite(falls[i]) ? 1 + falls[i] : 1;
    peak = std::max(peak, growth);
    falls[i] = exceeds(peak, growth) ? 100 * (peak - growth) / peak : 0;
  }
  return falls;
}

Values money_weighted_of(const Books& books) {
  const Series value = keep_finite(books.days, value_of(books));
  const Series profit = keep_finite(books.days, profit_of(books));
  return money_weighted_return(value, calculate(Arithmetic::kSubtract, &value, &profit))
      .spread_over(books.days);
}

Values unrealised_of(const Books& books) {
  return difference_of(holdings_of(books), running_total(books.basis));
}

template <Values Books::*column>
Values total_to_date(const Books& books) {
  return running_total(books.*column);
}

struct PortfolioFunction {
  std::string_view name;
  Values (*run)(const Books&);
  Books::Detail needs;
};

constexpr auto kPortfolioFunctions = std::to_array<PortfolioFunction>({
    {"value", value_of, Books::Detail::kHoldings},
    {"position", profit_of, Books::Detail::kHoldings},
    {"ret", returns_of, Books::Detail::kGains},
    {"drawdown", drawdown_of, Books::Detail::kGains},
    {"cash", cash_of, Books::Detail::kEntries},
    {"exposure", exposure_of, Books::Detail::kHoldings},
    {"shares", total_to_date<&Books::shares>, Books::Detail::kEntries},
    {"cost_basis", total_to_date<&Books::basis>, Books::Detail::kEntries},
    {"realised", total_to_date<&Books::realised>, Books::Detail::kEntries},
    {"unrealised", unrealised_of, Books::Detail::kHoldings},
    {"income", total_to_date<&Books::income>, Books::Detail::kEntries},
    {"fees", total_to_date<&Books::fees>, Books::Detail::kEntries},
    {"money_weighted_return", money_weighted_of, Books::Detail::kHoldings},
});

// An empty text is NULL.
std::string row_field(std::string_view text) {
  std::string field;
  for (const char c : text) field.append(c == '"' || c == '\\' ? 2 : 1, c);
  return text.empty() ? "" : '"' + field + '"';
}

}  // namespace

std::string format_entry(const Entry& entry) {
  const auto number = [](bool is_there, double value) {
    return is_there ? fmt::format("{}", value + 0) : "";
  };
  return fmt::format("({},{},{},{},{},{},{},{},{})", format_day(*entry.day),
                     kActions.at(static_cast<size_t>(entry.action)), row_field(entry.symbol),
                     number(entry.has_shares(), entry.shares),
                     number(entry.has_shares(), entry.price), entry.fee + 0,
                     number(!entry.has_shares(), entry.amount), row_field(entry.currency),
                     row_field(entry.id));
}

std::string sole_currency(std::span<const Entry> entries, const Market& market) {
  std::string sole;
  for (const Entry& entry : entries) {
    for (const std::string& code : {entry.currency, market.currency_of(entry.symbol)}) {
      if (sole.empty()) sole = code;
      if (code.empty() || code == sole) continue;
      throw Error(sqlstate::kTypeMismatch,
                  "this portfolio has amounts in {} and in {}, and no currency of its own", sole,
                  code)
          .with_hint(fmt::format(
              R"(Write "in {}" after its name, or when you create it. Or load it with --currency.)",
              lower(usual_currency(std::array{sole, code}))));
    }
  }
  return sole;
}

std::span<const std::string_view> portfolio_functions() {
  static const auto names = [] {
    std::array<std::string_view, kPortfolioFunctions.size()> all;
    std::ranges::transform(kPortfolioFunctions, all.begin(), &PortfolioFunction::name);
    return all;
  }();
  return names;
}

std::optional<std::string> find_portfolio_function(std::string_view name) {
  std::string word = lower(name);
  if (word.ends_with("realized")) word[word.size() - 3] = 's';
  return position_in(portfolio_functions(), word) ? std::optional(word) : std::nullopt;
}

Series portfolio_series(std::string_view function, std::span<const Entry> entries,
                        const Currencies& currencies, const Market& market) {
  const PortfolioFunction& wanted =
      kPortfolioFunctions.at(*position_in(portfolio_functions(), function));
  const Books books(entries, currencies, market, wanted.needs);
  return books.days.empty() ? Series() : keep_finite(books.days, wanted.run(books));
}

}  // namespace mimsy
