// Turns expressions into steps.
#include "mimsy/language/expressions.h"

#include <cmath>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/series/operands.h"

namespace mimsy::language {
namespace {

std::string_view function_for(Arithmetic op) {
  switch (op) {
    case Arithmetic::kAdd: return "add";
    case Arithmetic::kSubtract: return "subtract";
    case Arithmetic::kMultiply: return "multiply";
    case Arithmetic::kDivide: return "divide";
    case Arithmetic::kPower: return "power";
    case Arithmetic::kAddPercent: return "add_percent";
    default: throw std::logic_error("no function has this arithmetic alone");
  }
}

Term stock(const std::optional<std::string>& symbol) {
  return symbol ? Term(*symbol) : CurrentStock{};
}

std::string frame_of(std::optional<Period> period) {
  if (!period) return "ROWS UNBOUNDED PRECEDING";
  if (const auto* days = std::get_if<int>(&*period)) {
    return fmt::format("ROWS {} PRECEDING", *days - 1);
  }
  const Span span = std::get<Span>(*period);
  return fmt::format("RANGE {} PRECEDING", sql_period(Span{span.months, span.days - 1}));
}

}  // namespace

double constant_of(const Term& term) {
  const auto* number = std::get_if<double>(&term);
  return number != nullptr ? *number : NAN;
}

Term ExpressionPlanner::plan(const Node& node) {
  check_interrupt();
  return std::visit(
      [&]<class Form>(const Form& form) -> Term {
        if constexpr (requires { this->plan(form); }) {
          return plan(form);
        } else {
          throw std::logic_error("a condition or a name was left in an expression");
        }
      },
      node.form);
}

Ref ExpressionPlanner::plan_series(const Node& node, std::string_view need) {
  const Term term = plan(node);
  if (is_series(term)) return std::get<Ref>(term);
  throw Error(sqlstate::kTypeMismatch, "{} needs a series, not a constant", need)
      .with_hint("If this is a symbol, put it in quotes.")
      .at(node.position);
}

Term ExpressionPlanner::calculate(Arithmetic op, const Term& left, const Term& right) {
  if (is_series(left) || is_series(right)) return plan_.steps.call(function_for(op), {left, right});
  const double result = calculate_constants(op, constant_of(left), constant_of(right));
  return std::isnan(result) ? Term(NoValue{}) : Term(result);
}

Ref ExpressionPlanner::shift(Ref series, Period distance) {
  if (distance == Period(0)) return series;
  return is_backward(distance) ? plan_.steps.call("ago", {series, reversed(distance)})
                               : plan_.steps.call("later", {series, distance});
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): one of an overload set
Term ExpressionPlanner::plan(const Number& number) { return number.value; }

Term ExpressionPlanner::plan(const Read& read) {
  const std::string label = (read.raw ? "raw " : "") + read.property;
  return plan_.steps.call(read.raw ? kReadRaw : kRead, {stock(read.symbol), read.property},
                          read.symbol ? label + " of " + *read.symbol : label);
}

Term ExpressionPlanner::plan(const PortfolioRead& read) {
  return plan_.steps.call(read.function, {plan_.steps.call("portfolio", {read.portfolio})});
}

Term ExpressionPlanner::plan(const Lookup& lookup) {
  const Ref rows = plan_.steps.call(kVerbatim, {Sql{lookup.sql}}, "atom");
  return lookup.by_symbol ? plan_.steps.call("pick", {rows, stock(lookup.symbol)}, "atom") : rows;
}

Term ExpressionPlanner::plan(const Aggregate& aggregate) {
  const Ref series = plan_series(*aggregate.operand, "an aggregate");
  if (aggregate.user && !aggregate.user->takes_series) return plan_row_aggregate(aggregate, series);
  if (aggregate.user) {
    return plan_.steps.call(kVerbatim,
                            {Sql{"coalesce(" + aggregate.user->sql_name + "("}, series, Sql{", "},
                             *aggregate.period, Sql{"), '{}')"}},
                            aggregate.name.text);
  }
  std::vector<Term> arguments{series};
  if (aggregate.period) arguments.emplace_back(*aggregate.period);
  return plan_.steps.call(aggregate.name.text, std::move(arguments));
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
  const Ref full =
      plan_.steps.call("known", {plan_.steps.call("max", {series, *aggregate.period})});
  return plan_.steps.call("multiply", {all, full});
}

Term ExpressionPlanner::plan(const Offset& offset) {
  return shift(plan_series(*offset.operand, "an offset"), offset.distance);
}

Term ExpressionPlanner::plan(const Calculation& calculation) {
  const Term left = plan(*calculation.left);
  return calculate(calculation.op, left, plan(*calculation.right));
}

}  // namespace mimsy::language
