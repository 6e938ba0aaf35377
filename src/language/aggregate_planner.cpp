// Turns aggregates, along a series or across stocks, into steps.
#include <fmt/format.h>

#include <set>

#include "mimsy/language/aggregates.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/language/universes.h"

namespace mimsy::language {
namespace {

std::string frame_of(std::optional<Period> period) {
  if (!period) return "ROWS UNBOUNDED PRECEDING";
  if (const auto* days = std::get_if<int>(&*period)) {
    return fmt::format("ROWS {} PRECEDING", *days - 1);
  }
  const Span span = std::get<Span>(*period);
  return fmt::format("RANGE {} PRECEDING", sql_period(Span{span.months, span.days - 1}));
}

// Those whose properties it reads, other than across stocks.
std::set<std::optional<std::string>> stocks_in(const Node& node) {
  if (const auto* read = std::get_if<Read>(&node.form)) return {read->symbol};
  std::set<std::optional<std::string>> stocks;
  if (node.is<CrossSection>()) return stocks;
  for_each_child(node.form, [&](const NodePtr& child) { stocks.merge(stocks_in(*child)); });
  return stocks;
}

}  // namespace

// A count is the sum of this.
Ref ExpressionPlanner::plan_counted(const Node& operand) {
  if (operand.is_condition()) return plan_condition(operand, *this);
  return call("known", {plan_series(operand, "a count")});
}

Term ExpressionPlanner::plan(const Aggregate& aggregate, const Place& place) {
  const bool counts = aggregate.name.text == kCount;
  std::vector<Term> arguments;
  if (aggregate.others.size() == 1) {
    const Node& other = *aggregate.others.front();
    for (const Node* side : {aggregate.operand.get(), &other}) {
      if (side->dates == Node::Dates::kNone) plan_series(*side, "an aggregate");
    }
    const auto [x, y] = plan_pair(*aggregate.operand, other);
    arguments = {x, y};
  } else {
    arguments = {counts ? plan_counted(*aggregate.operand)
                        : plan_series(*aggregate.operand, "an aggregate")};
    for (const NodePtr& other : aggregate.others) arguments.push_back(plan(*other));
  }

  if (aggregate.period) check_span(*aggregate.operand, *aggregate.period);
  const Ref series = std::get<Ref>(arguments.front());
  if (aggregate.ahead && context_.in_present) return series;
  if (aggregate.user && !aggregate.user->takes_series) return plan_row_aggregate(aggregate, series);
  if (aggregate.user) {
    return plan_.steps.call(kVerbatim,
                            {Sql{"coalesce(" + aggregate.user->sql_name + "("}, series, Sql{", "},
                             *aggregate.period, Sql{"), '{}')"}},
                            aggregate.name.text);
  }
  if (aggregate.period) arguments.emplace_back(*aggregate.period);
  if (aggregate.until_delisted) {
    // A bar or an offset ends early though its stock trades on.
    std::optional<Ref> life;
    for (const std::optional<std::string>& stock : stocks_in(place.node)) {
      const Ref close = plan_series(*make_node(0, Read{stock, "close"}), "");
      life = life ? call("both", {*life, close}) : close;
    }
    arguments.insert(arguments.end(), {life.value_or(series), Date{aggregate.latest}});
  }
  return call(
      std::string(aggregate.ahead ? kNextPrefix : "") + (counts ? "sum" : aggregate.name.text),
      std::move(arguments));
}

Ref ExpressionPlanner::plan_row_aggregate(const Aggregate& aggregate, Ref series) {
  const Sql before{
      fmt::format("(SELECT mimsy.series_agg(date, CAST(result AS double precision)) FROM ("
                  "SELECT date, {}(value) OVER (ORDER BY date {}) AS result FROM mimsy.unnest(",
                  aggregate.user->sql_name, frame_of(aggregate.period))};
  const Ref all =
      plan_.steps.call(kVerbatim, {before, series, Sql{")) AS windows)"}}, aggregate.name.text);
  if (!aggregate.period) return all;
  // This is 1 on just the days whose windows are full.
  return call("multiply", {all, call("known", {call("max", {series, *aggregate.period})})});
}

Term ExpressionPlanner::plan(const CrossSection& section, const Place& place) {
  const std::string& method = section.method.text;
  const bool counts = method == kCount;
  const Context outer = std::exchange(context_, {true, {}, context_.in_present});
  Ref each =
      counts ? plan_counted(*section.operand) : plan_series(*section.operand, "an aggregate");
  if (section.condition) {
    context_.calendar = each;
    // A stock that fails the condition still shows that there is a count on that day.
    each =
        call(counts ? "both" : "only", {each, plan_condition(*section.condition, *this, {each})});
  }
  context_ = outer;
  if (!plan_.steps[each.step].per_stock) {
    throw Error(sqlstate::kTypeMismatch, "this {} is of a series that is the same for every stock",
                method)
        .with_hint(R"(Leave out the symbol: "close", and not "close of ibm".)")
        .at(place.position());
  }

  const auto key_of = [&](const Term& stock) -> Term {
    if (section.label) return call("label", {stock, section.label->text});
    return is_rank(method) ? stock : std::string();
  };
  const Universe all;
  // Under "for each symbol" a rank is among all of those, but "across stocks" means what it says.
  const bool is_of_stocks =
      query_.universe.kind == Universe::Kind::kEverySymbol && !is_rank(method);
  const Universe& own = is_of_stocks ? all : query_.universe;
  const Universe& stocks = section.label ? all : section.stocks ? *section.stocks : own;
  const Ref gathered = located(place.position(), [&] {
    return plan_section(plan_.steps, stocks, counts ? "sum" : method, 0, key_of(CurrentStock{}),
                        while_member(plan_.steps, stocks, each));
  });
  return plan_.steps.call(kPick, {gathered, key_of(stock_term(section.symbol))}, method);
}

}  // namespace mimsy::language
