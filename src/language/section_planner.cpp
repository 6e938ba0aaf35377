// Turns what goes across stocks into steps. Z-scores, residuals and the like are made of a few sums
// and averages, and so need no more memory than those, and use shards as those do.
#include "mimsy/language/aggregates.h"
#include "mimsy/language/catalog.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/expressions.h"

namespace mimsy::language {
namespace {

using Filed = engine::Key::Kind;

// Some stocks, all together or in groups.
class Peers {
 public:
  Peers(ExpressionPlanner& steps, engine::StockSet stocks, engine::Key group)
      : steps_(steps), stocks_(std::move(stocks)), group_(std::move(group)) {}

  // For the group of the current stock, or of `symbol`.
  Ref fold(std::string_view method, Ref each, int count = 0,
           const std::optional<std::string>& symbol = {}) const {
    return pick(method, each, count, group_, group_, symbol);
  }
  Ref quantile(Ref each, double level, const std::optional<std::string>& symbol = {}) const {
    return fold("quantile", each, static_cast<int>(std::lround(level * kWholeLevel)), symbol);
  }
  Ref standing(std::string_view method, Ref each, int count,
               const std::optional<std::string>& symbol) const {
    return pick(method, each, count,
                group_.kind == Filed::kLabel ? group_ : engine::Key{Filed::kSymbol},
                {Filed::kSymbol}, symbol);
  }
  // The series of one stock, from that of each.
  Ref of_symbol(Ref each, const std::optional<std::string>& symbol) const {
    return symbol ? pick("max", each, 0, {Filed::kSymbol}, {Filed::kSymbol}, symbol) : each;
  }

  Ref centred(Ref each) const { return call("subtract", each, fold("average", each)); }

  Ref correlation(Ref x, Ref y, const std::optional<std::string>& symbol) const {
    const auto products = [&](Ref a, Ref b) {
      return fold("sum", call("multiply", centred(a), centred(b)), 0, symbol);
    };
    const Ref scale = steps_.call("sqrt", {call("multiply", products(x, x), products(y, y))});
    return call("least", call("greatest", call("divide", products(x, y), scale), -1.0), 1.0);
  }

  // What is left of the first series after a regression on the others, with a constant for each
  // group. Each of the others in turn is taken out of all that come after it (Gram and Schmidt).
  Ref residual(std::vector<Ref> series) const {
    const Peers all(steps_, stocks_, {});
    for (Ref& each : series) each = centred(each);
    for (; series.size() > 1; series.pop_back()) {
      const Ref x = series.back();
      const Ref squares = all.fold("sum", call("multiply", x, x));
      // A series that the others already explain is 0 by now, and has no say.
      const Ref divisor = steps_.call("choose", {call("more_than", squares, 0.0), squares, 1.0});
      for (Ref& y : std::span(series).first(series.size() - 1)) {
        y = call(
            "subtract", y,
            call("multiply", call("divide", all.fold("sum", call("multiply", x, y)), divisor), x));
      }
    }
    return series.front();
  }

  Ref adjust(const CrossSection& section, std::vector<Ref> series) const {
    const std::string& method = section.method.text;
    const Ref each = series.front();
    if (method == "neutral") return residual(std::move(series));
    if (method == "zscore") return call("divide", centred(each), fold("stdev", each));
    if (method == "scale") return call("divide", each, fold("sum", steps_.call("abs", {each})));
    return call("least", call("greatest", each, quantile(each, *section.level)),
                quantile(each, 1 - *section.level));
  }

 private:
  Ref call(std::string_view operation, Term a, Term b) const {
    return steps_.call(operation, {a, b});
  }

  Ref pick(std::string_view method, Ref each, int count, const engine::Key& filed,
           engine::Key wanted, const std::optional<std::string>& symbol) const {
    const Ref gathered = steps_.add(
        engine::CrossSection{stocks_, find_cross_section_method(method), count, filed, each});
    if (wanted.kind != Filed::kNone) wanted.symbol = symbol;
    return steps_.add(engine::Pick{gathered, wanted});
  }

  ExpressionPlanner& steps_;
  engine::StockSet stocks_;
  engine::Key group_;
};

}  // namespace

// Each stock's operand and other series, on the days on which it has them all and meets any
// condition.
std::vector<Ref> ExpressionPlanner::plan_entrants(const CrossSection& section, const Node& node,
                                                  std::optional<Ref> days) {
  const std::string& method = section.method.text;
  Ref each = counts_days(method) ? plan_counted(*section.operand, days)
                                 : plan_series(*section.operand, "an aggregate", days);
  std::vector<Ref> series{each};
  for (const NodePtr& other : section.others) {
    series.push_back(plan_series(
        *other, "an aggregate",
        other->dates == Node::Dates::kOwn ? std::nullopt : std::optional(series.front())));
    each = call("only", {each, call("known", {series.back()})});
  }
  if (section.condition) {
    context_.calendar = each;
    // A stock that fails the condition still shows that there is a count on that day.
    each = call(method == kCount ? "both" : "only",
                {each, plan_condition(*section.condition, *this, {each})});
  }
  if (steps_[each].scope == engine::Step::Scope::kQuery) {
    throw Error(sqlstate::kTypeMismatch, "this {} is of a series that is the same for every stock",
                method)
        .with_hint(R"(Leave out the symbol: "close", and not "close of ibm".)")
        .at(node.position);
  }
  series.front() = while_member(*context_.stocks, each);
  for (Ref& other : std::span(series).subspan(1))
    other = call("only", {other, call("known", {series.front()})});
  return series;
}

Ref ExpressionPlanner::plan_across(const CrossSection& section, const Node& node, bool only_days) {
  static const Universe kAllStocks;
  const std::string& method = section.method.text;
  const bool is_for_each = is_for_each_stock(method);
  // Under "for each symbol" a rank is among all of those, but "across stocks" means what it says.
  const bool is_of_all = section.label || (context_.stocks == &query_.universe &&
                                           query_.universe.kind == Universe::Kind::kEverySymbol);
  const Universe& stocks = section.stocks              ? *section.stocks
                           : is_of_all && !is_for_each ? kAllStocks
                                                       : *context_.stocks;

  const Context outer = std::exchange(context_, {true, &stocks, {}, context_.in_present});
  const bool is_figure = node.dates == Node::Dates::kFigure;
  const std::optional<Ref> days =
      is_figure ? std::optional(figure_days(std::array{section.operand.get()})) : std::nullopt;
  std::vector<Ref> series = plan_entrants(section, node, days);
  context_ = outer;
  if (only_days && is_for_each && !section.symbol) return *days;
  for (Ref& each : series) each = is_figure && !only_days ? at_period_ends(each, node.bars) : each;

  const Peers peers(*this, stock_set(stocks),
                    section.label && !only_days ? engine::Key{Filed::kLabel, section.label->text}
                                                : engine::Key{});
  const Ref each = series.front();
  const std::optional<std::string>& symbol = section.symbol;
  return located(node.position, [&] {
    if (only_days) return peers.fold("max", each);
    if (is_rank(method) || method == "ntile")
      return peers.standing(method, each, section.count, symbol);
    if (is_for_each) return peers.of_symbol(peers.adjust(section, series), symbol);
    if (method == "correlation") return peers.correlation(each, series.back(), symbol);
    if (method == "quantile") return peers.quantile(each, *section.level, symbol);
    return peers.fold(method == kCount   ? "sum"
                      : method == kShare ? "average"
                                         : std::string_view(method),
                      each, 0, symbol);
  });
}

}  // namespace mimsy::language
