// Turns expressions into steps.
#include "mimsy/language/expressions.h"

#include <cmath>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/series/operands.h"
#include "mimsy/text.h"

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

// Points an error from looking up `name` at it.
template <class Lookup>
auto located(const Name& name, Lookup lookup) {
  try {
    return lookup();
  } catch (Error& error) {
    throw std::move(error).at(name.position);
  }
}

bool is_backward(Period period) {
  return std::visit([](auto length) { return length < decltype(length){}; }, period);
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
          throw std::logic_error("the parser let a condition into an expression");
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

Term ExpressionPlanner::plan(const BareName& bare) {
  return located(bare.name, [&] {
    const std::string& name = bare.name.text;
    const std::optional<std::string> property = catalog_.find_property(name);
    // Quotes mark a symbol, if there is one.
    const std::optional<std::string> symbol =
        !property || bare.name.quoted ? catalog_.find_symbol(name) : std::nullopt;
    if (symbol) return read(*symbol, require_property(catalog_, "close"));
    if (!property) throw_unknown(bare.name);
    if (plan_.for_each) return read(CurrentStock{}, *property);
    throw Error(sqlstate::kSyntax, "property \"{}\" needs a symbol", name)
        .with_hint(fmt::format(
            R"(Write "{} of" and a symbol, or begin the query with "for each stock".)", name));
  });
}

Term ExpressionPlanner::plan(const PropertyOf& property) {
  const std::string name = located(
      property.property, [&] { return require_property(catalog_, property.property.text); });
  return read(
      located(property.symbol, [&] { return require_symbol(catalog_, property.symbol.text); }),
      name);
}

Term ExpressionPlanner::plan(const Aggregate& aggregate) {
  std::vector<Term> arguments{plan_series(*aggregate.operand, "an aggregate")};
  if (aggregate.period) arguments.emplace_back(*aggregate.period);
  return plan_.steps.call(require_aggregate(aggregate.name), std::move(arguments));
}

Term ExpressionPlanner::plan(const Offset& offset) {
  return shift(plan_series(*offset.operand, "an offset"), offset.distance);
}

Term ExpressionPlanner::plan(const Calculation& calculation) {
  const Term left = plan(*calculation.left);
  return calculate(calculation.op, left, plan(*calculation.right));
}

Ref ExpressionPlanner::read(const Term& symbol, const std::string& property) {
  const auto* name = std::get_if<std::string>(&symbol);
  return plan_.steps.call(kRead, {symbol, property},
                          name != nullptr ? property + " of " + *name : property);
}

void ExpressionPlanner::throw_unknown(const Name& name) const {
  catalog_.explain_absence();
  std::vector<std::string> known = catalog_.properties();
  const std::vector<std::string> symbols = catalog_.symbols();
  known.insert(known.end(), symbols.begin(), symbols.end());
  throw Error(sqlstate::kUnknownObject, "unknown {} \"{}\"",
              plan_.for_each ? "property or symbol" : "symbol", abbreviate(name.text))
      .with_hint(did_you_mean(name.text, known));
}

}  // namespace mimsy::language
