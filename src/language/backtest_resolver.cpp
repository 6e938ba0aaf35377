// Resolves the formulas and symbols of a backtest, and refuses any formula that reads the future.
#include "mimsy/currency.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// A sweep has this many nodes for all its strategies.
constexpr size_t kMostSweptNodes = 10 * kMostNodes;

}  // namespace

void refuse_future(const Node& formula, Day first, std::string_view whose) {
  const Node* ahead = part_looking_ahead(formula);
  const Node* part = ahead != nullptr ? ahead : figure_spread_after(formula, first);
  if (part == nullptr) return;
  throw Error(sqlstate::kBadArgument, R"({} cannot read the future, as "{}" does)", whose,
              part->phrase)
      .with_hint(
          ahead != nullptr
              ? ""
              : R"(A figure is known only once its period has ended. Use a window, as in "the 252 day average of close".)")
      .at(part->position);
}

void Resolver::refuse_latest_in_backtest(size_t position) const {
  if (!is_backtest_) return;
  throw Error(sqlstate::kBadArgument,
              "a backtest cannot read the future, as dates that are counted from the latest do")
      .with_hint(R"(Use a window, as in "the 6 month return of stock".)")
      .at(position);
}

void Resolver::resolve(Strategy& strategy, Day first, const std::string& currency) {
  Names names;
  for_each_formula(strategy,
                   [&](const NodePtr& formula) { names.bind_atoms(formula, catalog_, uses_); });
  const auto resolve_formula = [&](NodePtr& formula, bool has_stock) {
    formula = resolve_like(formula, {&names, has_stock, {}});
    refuse_future(*formula, first, "a backtest");
  };
  if (strategy.interest) names.bind_atoms(strategy.interest, catalog_, uses_);
  // A limit is a distance from a fill, and so must be in the account's currency.
  for (NodePtr& limit : strategy.limits) {
    if (limit && !currency.empty())
      limit = make_node(limit->position, Viewed{limit, {.currency = currency}, false});
  }
  for_each_formula(strategy, [&](NodePtr& formula) { resolve_formula(formula, true); });
  for (const NodePtr& ranked :
       {strategy.books[0].by, strategy.books[1].by, strategy.weight, strategy.preference}) {
    if (ranked) require_one_currency(*ranked, ranked == strategy.weight ? "weights" : "ranked");
  }
  if (strategy.interest) resolve_formula(strategy.interest, false);
  for (Strategy::Holding& holding : strategy.mix)
    holding.symbol.text = require_symbol(catalog_, holding.symbol.text);
}

void Resolver::resolve(Backtest& backtest) {
  backtest::Study& study = backtest.study;
  is_backtest_ = true;
  if (backtest.strategies.size() > 1) most_nodes_ = kMostSweptNodes;
  for (Strategy& strategy : backtest.strategies)
    resolve(strategy, study.dates.first, study.currency);
  const std::vector<std::string> currencies = study.currency.empty() && !study.is_separate
                                                  ? currencies_in(*stocks_)
                                                  : std::vector<std::string>();
  if (currencies.size() > 1) {
    throw Error(sqlstate::kTypeMismatch,
                "this backtest has stocks in {} and in {}, and no currency of its own",
                currencies[0], currencies[1])
        .with_hint(
            fmt::format(R"(Add a clause such as ", in {}".)", lower(usual_currency(currencies))));
  }
  const std::optional<Name>& against = backtest.against;
  study.benchmark =
      against ? located(against->position, [&] { return require_symbol(catalog_, against->text); })
              : catalog_.find_symbol(catalog_.market_name());
  // The dividends and the benchmark need whatever returns do.
  uses_.properties.insert({require_property(catalog_, "close"), "ret"});
}

}  // namespace mimsy::language
