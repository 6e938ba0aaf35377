// Works out what the numbers of a series measure.
#include "mimsy/language/units.h"

#include "mimsy/language/syntax.h"
#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using Measures = Unit::Kind;

bool is_constant(Unit unit) {
  return unit.kind == Measures::kConstant || unit.kind == Measures::kPercent;
}
bool is_level(Unit unit) { return unit.kind == Measures::kPrice || unit.kind == Measures::kCount; }
bool is_proportion(Unit unit) {
  return unit.kind == Measures::kRatio || unit.kind == Measures::kFraction;
}

bool is_amount(Unit unit) {
  return unit.kind == Measures::kPrice || unit.kind == Measures::kDifference;
}
bool is_plain_factor(const Node& node) {
  return is_constant(node.unit) || is_proportion(node.unit) || node.unit.kind == Measures::kCount;
}

bool is_number(const Node& node, double value) {
  const auto* number = std::get_if<Number>(&node.form);
  return number != nullptr && number->value == value;
}

Unit unit_of_aggregate(std::string_view name, Unit operand) {
  if (is_in_list(name, "average sum min max median wma ema smma first last quantile winsorized"))
    return operand;
  if (name == "atr") return {Measures::kDifference};
  if (is_in_list(name, "move stdev stdevp mean_deviation slope residual neutral"))
    return is_level(operand) ? Unit{Measures::kDifference, operand.hundredfold} : operand;
  if (is_in_list(name, "return annual_return volatility max_drawdown share scale"))
    return kFraction;
  if (is_in_list(
          name, "count longest_streak rank decile ntile window_rank days_since_max days_since_min"))
    return {Measures::kCount};
  if (is_in_list(name, "rsi percentile window_percentile")) return {Measures::kRatio, true};
  if (is_in_list(name, "correlation beta sharpe product r_squared")) return {Measures::kRatio};
  return name == "pcmove" ? kPercentage : Unit{};
}

Unit unit_of_sum(Arithmetic op, const Node& left, const Node& right) {
  if (is_constant(left.unit) || is_constant(right.unit)) {
    const auto& [constant, other] =
        is_constant(left.unit) ? std::tie(left, right) : std::tie(right, left);
    if (is_constant(other.unit))
      return other.unit == constant.unit ? other.unit : Unit{Measures::kConstant};
    if (!is_proportion(other.unit) || !is_number(constant, other.unit.hundredfold ? 100 : 1))
      return other.unit;
    const bool leaves_change = op == Arithmetic::kSubtract && other.unit.kind == Measures::kRatio;
    return {leaves_change ? Measures::kFraction : Measures::kRatio, other.unit.hundredfold};
  }
  if (left.unit.hundredfold != right.unit.hundredfold) return {};
  if (left.unit == right.unit) {
    const bool is_difference = op == Arithmetic::kSubtract && is_level(left.unit);
    return {is_difference ? Measures::kDifference : left.unit.kind, left.unit.hundredfold};
  }
  return is_level(left.unit) && right.unit.kind == Measures::kDifference ? left.unit : Unit{};
}

// A fraction that is scaled by some other number, as to basis points, is no longer shown as one.
Unit scaled(Unit unit, const Node& factor, bool divides) {
  if (is_constant(unit)) return factor.unit.kind == Measures::kPercent ? factor.unit : unit;
  if (is_number(factor, 100))
    return unit.hundredfold == divides ? Unit{unit.kind, !divides} : Unit{};
  const bool keeps_scale = !factor.is<Number>() || is_number(factor, -1) || is_number(factor, 1);
  return unit.kind == Measures::kFraction && !keeps_scale ? Unit{Measures::kRatio, unit.hundredfold}
                                                          : unit;
}

Unit unit_of_quotient(Unit above, Unit below) {
  if (below.hundredfold && !above.hundredfold) return {};
  const bool hundredfold = above.hundredfold && !below.hundredfold;
  if (above.kind == Measures::kDifference && is_level(below))
    return {Measures::kFraction, hundredfold};
  return above.kind == below.kind && above.kind != Measures::kUnknown
             ? Unit{Measures::kRatio, hundredfold}
             : Unit{};
}

Unit unit_of_calculation(const Calculation& calculation) {
  const Node& left = *calculation.left;
  const Node& right = *calculation.right;
  switch (calculation.op) {
    case Arithmetic::kMultiply:
      if (is_constant(right.unit)) return scaled(left.unit, right, false);
      return is_constant(left.unit) ? scaled(right.unit, left, false) : Unit{};
    case Arithmetic::kDivide:
      return is_constant(right.unit) ? scaled(left.unit, right, true)
                                     : unit_of_quotient(left.unit, right.unit);
    case Arithmetic::kPower:
      return left.unit == Unit{Measures::kRatio} || left.dates == Node::Dates::kNone ? left.unit
                                                                                     : Unit{};
    case Arithmetic::kAdd:
    case Arithmetic::kSubtract: return unit_of_sum(calculation.op, left, right);
    default: return is_constant(left.unit) ? right.unit : left.unit;
  }
}

Unit unit_of_function(const Function& function) {
  const Unit operand = function.operand->unit;
  if (is_in_list(function.operation->name, "abs round floor parabolic_stop band_stop") ||
      is_constant(operand))
    return operand;
  return function.operation->name == "log" && operand == Unit{Measures::kRatio} ? kFraction
                                                                                : Unit{};
}

Unit unit_of_choice(const Choice& choice) {
  for (const NodePtr& branch : {choice.left, choice.right}) {
    if (!is_constant(branch->unit)) return branch->unit;
  }
  for (const NodePtr& branch : {choice.left, choice.right}) {
    if (branch->unit.kind == Measures::kPercent) return branch->unit;
  }
  if (!is_number(*choice.right, 0)) return {};
  return is_number(*choice.left, 1) || is_number(*choice.left, 100)
             ? Unit{Measures::kRatio, is_number(*choice.left, 100)}
             : Unit{};
}

}  // namespace

Unit unit_of_property(std::string_view property) {
  std::string name = snake_case(property);
  if (name.starts_with("adj_")) name.erase(0, 4);
  if (is_in_list(name, "open high low close dividend cap value position"))
    return {Measures::kPrice};
  if (is_in_list(name, "volume shares")) return {Measures::kCount};
  if (name == "drawdown") return kPercentage;
  return is_in_list(name, "ret betaret stdev") ? kFraction : Unit{};
}

bool is_money(std::string_view property) {
  std::string name = snake_case(property);
  for (const std::string_view suffix : {kAnnualSuffix, kTrailingSuffix}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  // Some vendors have columns that they have already converted.
  if (name.ends_with("usd")) return false;
  return unit_of_property(name).kind == Measures::kPrice ||
         measure_of_filed(name) == Measure::kPerShare ||
         is_in_list(name,
                    "revenue revenues sales netinc net_income netincome ebit ebitda assets "
                    "liabilities equity debt fcf marketcap market_cap");
}

std::string_view Unit::name() const {
  if (kind == Kind::kFraction) return hundredfold ? "percentage" : "fraction";
  return kind == Kind::kPrice ? "price" : kind == Kind::kCount ? "count" : "";
}

Unit unit_of(const Node& node) {
  return std::visit<Unit>(
      Overloaded{[](const Number& number) {
                   return Unit{number.is_percent ? Measures::kPercent : Measures::kConstant};
                 },
                 [](const Read& read) { return unit_of_property(read.property); },
                 [](const PortfolioRead& read) {
                   return read.function == "money_weighted_return" ? kFraction
                          : is_in_list(read.function, "ret drawdown shares")
                              ? unit_of_property(read.function)
                              : Unit{Measures::kPrice};
                 },
                 [](const Aggregate& aggregate) {
                   return aggregate.user
                              ? Unit{}
                              : unit_of_aggregate(aggregate.name.text, aggregate.operand->unit);
                 },
                 [](const CrossSection& section) {
                   return unit_of_aggregate(section.method.text, section.operand->unit);
                 },
                 [](const SinceEvent& since) {
                   return unit_of_aggregate(since.percent ? "pcmove" : "move", since.operand->unit);
                 },
                 [](const Calculation& calculation) { return unit_of_calculation(calculation); },
                 [](const Function& function) { return unit_of_function(function); },
                 [](const Choice& choice) { return unit_of_choice(choice); },
                 [](const DaysFrom&) { return Unit{Measures::kCount}; },
                 [](const Recursive& recursive) {
                   return recursive.right->unit.kind == Measures::kConstant ? Unit{}
                                                                            : recursive.right->unit;
                 },
                 [](const Bars& bars) { return bars.operand->unit; },
                 [](const LastKnown& last) { return last.operand->unit; },
                 [](const Offset& offset) { return offset.operand->unit; },
                 [](const auto&) { return Unit{}; }},
      node.form);
}

Money money_of(const Node& node) {
  using enum Money::Of;
  const auto keeps_unit = [](std::string_view aggregate) {
    return is_amount(unit_of_aggregate(aggregate, {Measures::kPrice}));
  };
  const auto either = [](const NodePtr& a, const NodePtr& b) {
    return a->money.of != kNothing ? a->money : b->money;
  };
  return std::visit<Money>(
      Overloaded{
          [&](const Read& read) -> Money {
            if (!read.view.currency.empty())
              return same_word(read.property, "ret") ? Money{} : Money{kCode, read.view.currency};
            if (!is_money(read.property)) return {};
            return read.symbol ? Money{kSymbol, *read.symbol} : Money{kEachStock};
          },
          [&](const PortfolioRead& read) {
            if (!is_amount(node.unit)) return Money{};
            if (!read.currency.empty()) return Money{kCode, read.currency};
            if (!read.is_of_stock) return Money{kPortfolio, read.portfolio};
            return read.symbol ? Money{kSymbol, *read.symbol} : Money{kEachStock};
          },
          [&](const Aggregate& aggregate) {
            return !aggregate.user && keeps_unit(aggregate.name.text) ? aggregate.operand->money
                                                                      : Money{};
          },
          [&](const CrossSection& section) {
            return keeps_unit(section.method.text) && section.operand->money.of == kCode
                       ? section.operand->money
                       : Money{};
          },
          [&](const SinceEvent& since) { return since.percent ? Money{} : since.operand->money; },
          [&](const Calculation& calculation) {
            const auto& [op, left, right] = calculation;
            if (op == Arithmetic::kPower) return Money{};
            if (op != Arithmetic::kMultiply && op != Arithmetic::kDivide)
              return either(left, right);
            // Any other series may be an exchange rate.
            if (is_plain_factor(*right)) return left->money;
            return op == Arithmetic::kMultiply && is_plain_factor(*left) ? right->money : Money{};
          },
          [&](const Function& function) {
            return is_in_list(function.operation->name, "abs round floor parabolic_stop band_stop")
                       ? function.operand->money
                       : Money{};
          },
          [&](const Choice& choice) {
            return choice.left->money == choice.right->money ||
                           choice.right->dates == Node::Dates::kNone
                       ? choice.left->money
                       : Money{};
          },
          [](const Recursive& recursive) { return recursive.right->money; },
          [](const Bars& bars) { return bars.operand->money; },
          [](const LastKnown& last) { return last.operand->money; },
          [](const Offset& offset) { return offset.operand->money; },
          [](const auto&) { return Money{}; }},
      node.form);
}

}  // namespace mimsy::language
