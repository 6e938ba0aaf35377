// Turns a backtest's formulas into steps and numbered signals.
#include "mimsy/language/backtest_planner.h"

#include "mimsy/backtest/reports.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/planner.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using engine::BacktestInputs;
using Details = std::array<std::optional<Ref>, backtest::kDetails>;

// A sweep has this many steps for all its strategies.
constexpr size_t kMostSweptSteps = 10 * engine::kMostSteps;

// Gives the item's place among those that have been added, of which no two are the same.
template <class Item>
size_t number_for(const Item& item, std::vector<Item>& items, std::map<Item, size_t>& numbers) {
  const auto [entry, is_new] = numbers.try_emplace(item, items.size());
  if (is_new) items.push_back(item);
  return entry->second;
}

// The close, and whichever other prices the fills and limits need and the market has.
BacktestInputs plan_prices(engine::Steps& steps, const backtest::Study& study,
                           const Catalog& catalog) {
  const auto read = [&](std::string_view name) -> std::optional<Ref> {
    const std::optional<std::string> property = catalog.find_property(name);
    return property
               ? std::optional(steps.add(engine::Read{{}, *property, {.currency = study.currency}}))
               : std::nullopt;
  };
  BacktestInputs inputs{*read("close")};
  if (study.trials.front().rules.has_limits()) {
    inputs.other_prices = {read("open"), read("high"), read("low")};
  } else if (study.timing == backtest::Timing::kNextOpen) {
    inputs.other_prices = {read("open")};
  }
  return inputs;
}

// Whether it is a price, and not a small part of one such as "close * 5%".
bool is_price_level(const Node& node) {
  const auto* product = std::get_if<Calculation>(&node.form);
  if (node.unit.kind != Unit::Kind::kPrice) return false;
  if (product == nullptr || product->op == Arithmetic::kAdd || product->op == Arithmetic::kSubtract)
    return true;
  const auto is_large = [](const NodePtr& factor) {
    const auto* number = std::get_if<Number>(&factor->form);
    return number != nullptr && number->value >= 0.5;
  };
  return product->op == Arithmetic::kMultiply &&
         (is_large(product->left) || is_large(product->right));
}

// With no way out of one side, the signals of the other are dropped for ever.
bool is_never_reversed(const backtest::Rules& rules) {
  const auto& [longs, shorts] = rules.sides;
  return longs.entry && shorts.entry && (!longs.exit || !shorts.exit) && !rules.has_limits() &&
         !rules.longest_hold;
}

void give_notices(const backtest::Study& study, std::vector<std::string>& notices) {
  if (study.timing == backtest::Timing::kClose) {
    notices.emplace_back(
        "orders fill at the very close that gives their signal, which is known only once it is too "
        "late to trade at it");
  }
  if (!study.rebalancing && is_never_reversed(study.trials.front().rules)) {
    notices.emplace_back(
        R"(a signal for one side does not close the other; to do that, add "sell when" and "cover when")");
  }
  const auto is_free = [](const backtest::Trial& trial) {
    return trial.rules.costs == 0 && trial.rules.commission == 0;
  };
  if (std::ranges::all_of(study.trials, is_free)) {
    notices.emplace_back(
        R"(this backtest has no costs; for some, add a clause such as "costs 10 bp")");
  }
}

class BacktestPlanner {
 public:
  BacktestPlanner(const Query& query, const Catalog& catalog, std::vector<std::string>& notices)
      : query_(query),
        catalog_(catalog),
        study_(query.backtest->study),
        plan_{engine::Steps(query.backtest->strategies.size() > 1 ? kMostSweptSteps
                                                                  : engine::kMostSteps)},
        context_(context_of(query)),
        expressions_(context_, plan_.steps, notices),
        inputs_{plan_.steps.add(
            engine::Read{{}, require_property(catalog, "close"), {.currency = study_.currency}})} {}

  std::pair<Plan, engine::BacktestPlan> run() {
    for (const Strategy& strategy : query_.backtest->strategies) plan_trial(strategy);
    for (size_t i = 0; i < study_.trials.size(); ++i) {
      study_.trials[i].label = parameters_of(study_, {&i, 1}, false);
      for (auto& side : study_.trials[i].rules.sides) {
        if (side.choice) *side.choice += inputs_.signals.size();
      }
    }
    Plan prices;
    if (study_.is_separate) {
      inputs_.other_prices = plan_prices(plan_.steps, study_, catalog_).other_prices;
    } else {
      prices.answer.output = plan_prices(prices.steps, study_, catalog_);
      focus_reads(prices, study_.dates);
    }
    plan_.answer = {stock_set(query_.universe), std::move(inputs_)};
    focus_reads(plan_, study_.dates);
    return {std::move(plan_), engine::BacktestPlan{std::move(study_), std::move(prices)}};
  }

 private:
  // The query in which the formulas are planned.
  static Query context_of(const Query& query) {
    Query context;
    context.for_each = true;
    if (!query.backtest->names_its_stocks) context.universe = query.universe;
    return context;
  }

  // What has no days of its own is given the stock's.
  std::optional<Ref> days_for(const Node& node) const {
    return node.dates == Node::Dates::kOwn ? std::nullopt : std::optional(inputs_.close);
  }

  // A weekly value, and the like, holds until the next.
  Ref on_every_day(const Node& node, Ref series) {
    return node.bars == Span{} ? series : expressions_.call("last_known", {series, inputs_.close});
  }

  Ref plan_series(const Node& node, std::string_view need) {
    return on_every_day(node, expressions_.plan_series(node, need, days_for(node)));
  }

  Term as_fraction(const Node& node, const Term& term) {
    return node.unit.hundredfold ? expressions_.calculate(Arithmetic::kDivide, term, 100.0) : term;
  }

  void plan_limits(const Strategy& strategy, backtest::Rules& rules, Details& details) {
    for (const backtest::Detail limit : backtest::kLimits) {
      const NodePtr& node = strategy.limits[limit];
      if (!node) continue;
      if (is_price_level(*node)) {
        throw Error(sqlstate::kBadArgument, "a {} is a distance from the fill, but this is a price",
                    backtest::kReasonNames[limit])
            .with_hint(
                R"(Write a percentage, a difference such as "close - the 10 day min of low", or "sell when" and a condition.)")
            .at(node->position);
      }
      const Term amount = as_fraction(*node, expressions_.plan(*node, days_for(*node)));
      using enum Unit::Kind;
      const bool is_fraction =
          node->unit.kind == kPercent || node->unit.kind == kFraction || node->unit.kind == kRatio;
      rules.limits[limit] = {is_series(amount) ? std::nullopt : std::optional(constant_of(amount)),
                             is_fraction};
      if (is_series(amount)) {
        details[limit] = on_every_day(*node, std::get<Ref>(amount));
      } else if (!(constant_of(amount) > 0)) {
        throw Error(sqlstate::kBadArgument, "a {} must be more than 0",
                    backtest::kReasonNames[limit])
            .with_hint("It is how far the price may move from the fill.")
            .at(node->position);
      }
    }
  }

  void plan_interest(const Node& node, backtest::Rules& rules) {
    const Term rate = as_fraction(node, expressions_.plan(node));
    const bool is_unclear = is_series(rate) ? is_price_level(node) && !node.is<Calculation>()
                                            : node.unit.kind != Unit::Kind::kPercent &&
                                                  std::abs(constant_of(rate)) >= 1;
    if (is_unclear) {
      throw Error(sqlstate::kBadArgument, "it is not clear whether this rate is in percent")
          .with_hint(
              is_series(rate)
                  ? R"(If it is, write "* 1%" after it. If it is a fraction, write "* 100%".)"
                  : R"(Write it as in "2%".)")
          .at(node.position);
    }
    if (!is_series(rate) && !(std::abs(constant_of(rate)) <= 1)) {
      throw Error(sqlstate::kOutOfRange, "cash cannot earn or lose more than 100% a year")
          .at(node.position);
    }
    if (!is_series(rate)) return void(rules.interest = constant_of(rate));
    if (plan_.steps[std::get<Ref>(rate)].scope != engine::Step::Scope::kQuery) {
      throw Error(sqlstate::kTypeMismatch, "what cash earns cannot depend on the stock")
          .at(node.position);
    }
    rules.interest_series = number_for(std::get<Ref>(rate), inputs_.rates, rates_);
  }

  Ref plan_when(const Node& condition) {
    return plan_condition(condition, expressions_, {inputs_.close});
  }

  // The days on which a stock may be entered. Nothing if those are all its days.
  std::optional<Ref> plan_entry(const Strategy::Book& book, const Details& details) {
    std::optional<Ref> entry = book.entry ? std::optional(plan_when(*book.entry)) : std::nullopt;
    if (entry && study_.rebalancing && book.entry->bars != Span{})
      entry = expressions_.call("known", {expressions_.call("during", {inputs_.close, *entry})});
    const auto require_above_zero = [&](backtest::Detail detail) {
      if (!details[detail]) return;
      const Ref is_above = expressions_.call("more_than", {*details[detail], 0.0});
      entry = entry ? expressions_.call("both", {*entry, is_above}) : is_above;
    };
    require_above_zero(backtest::kWeight);
    // A target needs its limits' amounts only when it is opened, which the account knows.
    if (!study_.rebalancing) std::ranges::for_each(backtest::kLimits, require_above_zero);
    if (!query_.universe.is_dated()) return entry;
    return expressions_.while_member(query_.universe,
                                     entry ? *entry : expressions_.call("known", {inputs_.close}));
  }

  backtest::Rules::Signals plan_book(const Strategy::Book& book, Details details) {
    backtest::Rules::Signals signals;
    if (!book.is_used) return signals;
    if (book.by) details[backtest::kPreference] = plan_series(*book.by, R"("top" or "bottom")");
    const std::optional<Ref> exit = book.exit ? std::optional(plan_when(*book.exit)) : std::nullopt;
    signals.entry = number_for({plan_entry(book, details), details, study_.rebalancing.has_value(),
                                book.by ? exit : std::nullopt},
                               inputs_.signals, signals_);
    if (exit) signals.exit = number_for({exit}, inputs_.signals, signals_);
    if (book.by) {
      signals.choice =
          number_for({*signals.entry, book.count, book.lowest}, study_.choices, choices_);
    }
    return signals;
  }

  void plan_trial(const Strategy& strategy) {
    backtest::Rules& rules = study_.trials.emplace_back(strategy.trial).rules;
    Details details;
    plan_limits(strategy, rules, details);
    if (strategy.preference)
      details[backtest::kPreference] = plan_series(*strategy.preference, R"("preferring")");
    if (strategy.weight)
      details[backtest::kWeight] = plan_series(*strategy.weight, R"("weighted by")");
    rules.is_weighted = strategy.weight != nullptr;
    for (const backtest::Side side : backtest::kSides)
      rules.sides[side] = plan_book(strategy.books[side], details);
    const std::vector<std::string>& symbols = query_.universe.symbols;
    rules.mix.resize(strategy.mix.empty() ? 0 : symbols.size());
    for (const auto& [symbol, weight] : strategy.mix)
      rules.mix[*position_in(symbols, symbol.text)] += weight;
    if (strategy.interest) plan_interest(*strategy.interest, rules);
  }

  const Query& query_;
  const Catalog& catalog_;
  backtest::Study study_;
  Plan plan_;
  Query context_;
  ExpressionPlanner expressions_;
  BacktestInputs inputs_;
  std::map<BacktestInputs::Signal, size_t> signals_;
  std::map<backtest::Choice, size_t> choices_;
  std::map<Ref, size_t> rates_;
};

}  // namespace

std::pair<Plan, engine::BacktestPlan> plan_backtest(const Query& query, const Catalog& catalog,
                                                    std::vector<std::string>& notices) {
  auto plans = BacktestPlanner(query, catalog, notices).run();
  give_notices(plans.second.study, notices);
  return plans;
}

}  // namespace mimsy::language
