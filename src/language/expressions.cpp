// Turns expressions into steps.
#include "mimsy/language/expressions.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <set>

#include "mimsy/error.h"
#include "mimsy/interrupt.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/conditions.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/series/series.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

using enum Node::Dates;

Term constant(double value) { return std::isfinite(value) ? Term(value) : Term(NoValue{}); }

std::string_view bar_function_for(const Node& operand) {
  const auto* read = std::get_if<Read>(&operand.form);
  std::string name = read == nullptr ? "" : snake_case(read->property);
  if (name.starts_with("adj_")) name.erase(0, 4);
  if (name == "open") return "bar_first";
  if (name == "high") return "bar_max";
  if (name == "low") return "bar_min";
  return name == "volume" ? "bar_sum" : "bar_last";
}

// Null if there is none.
NodePtr first_series_in(const Node& node) {
  // Figures are remembered by their nodes' addresses, so this is the node itself and no copy.
  if (node.is<Read, PortfolioRead, Lookup, CrossSection>()) return {NodePtr(), &node};
  if (const auto* match = std::get_if<Match>(&node.form); match != nullptr && match->rows.symbol) {
    return make_node(node.position, Read{match->rows.symbol, "close"});
  }
  NodePtr found;
  for_each_child(node.form, [&](const NodePtr& child) {
    if (!found) found = first_series_in(*child);
  });
  return found;
}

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

std::string_view operation_for(Arithmetic op) {
  switch (op) {
    case Arithmetic::kAdd: return "add";
    case Arithmetic::kSubtract: return "subtract";
    case Arithmetic::kMultiply: return "multiply";
    case Arithmetic::kDivide: return "divide";
    case Arithmetic::kPower: return "power";
    case Arithmetic::kAddPercent: return "add_percent";
    case Arithmetic::kGreatest: return "greatest";
    case Arithmetic::kLeast: return "least";
    default: throw std::logic_error("no function has this arithmetic alone");
  }
}

engine::StockSet stock_set(const Universe& universe) {
  using enum engine::StockSet::Kind;
  switch (universe.kind) {
    case Universe::Kind::kAll: return {kStocksAndFunds};
    case Universe::Kind::kEverySymbol: return {kEverySymbol};
    case Universe::Kind::kGroup: return {kGroup, universe.group};
    default: return {kList, "", universe.symbols};
  }
}

double constant_of(const Term& term) {
  const auto* number = std::get_if<double>(&term);
  return number != nullptr ? *number : NAN;
}

Term ExpressionPlanner::plan(const Node& node, std::optional<Ref> days) {
  check_interrupt();
  if (node.dates == kFigure) {
    if (!days) days = figure_days(std::array{&node});
    if (node.is<Aggregate, CrossSection>())
      return spread(plan_figure(node, false), *days, node.bars);
    if (node.is_condition()) return plan_condition(node, *this, {*days});
  }
  if (node.open_depth != 0) {
    throw Error(
        sqlstate::kUnsupported,
        "a previous value can be used only in arithmetic, functions and tests of the same day")
        .at(node.position);
  }
  const Place place{node, days};
  return std::visit(
      [&]<class Form>(const Form& form) -> Term {
        if constexpr (std::is_same_v<Form, Number>) {
          return constant(form.value);
        } else if constexpr (std::is_same_v<Form, Lookup>) {
          return plan(form);
        } else if constexpr (requires { this->plan(form, place); }) {
          return plan(form, place);
        } else {
          return plan_condition(node, *this);
        }
      },
      node.form);
}

Ref ExpressionPlanner::plan_series(const Node& node, std::string_view need,
                                   std::optional<Ref> days) {
  const Term term = plan(node, days);
  if (is_series(term)) return std::get<Ref>(term);
  throw Error(sqlstate::kTypeMismatch, "{} needs a series, not a constant", need)
      .with_hint("If this is a symbol, put it in quotes.")
      .at(node.position);
}

std::pair<Term, Term> ExpressionPlanner::plan_pair(const Node& left, const Node& right,
                                                   std::optional<Ref> days) {
  if (!days && std::max(left.dates, right.dates) == kFigure)
    days = figure_days(std::array{&left, &right});
  if (left.dates != kNone && left.dates != kOwn && right.dates == kOwn) {
    const Term own = plan(right);
    return {plan(left, std::get<Ref>(own)), own};
  }
  const Term first = plan(left, days);
  return {first, plan(right, left.dates == kOwn ? std::get<Ref>(first) : days)};
}

Ref ExpressionPlanner::plan_present(const Node& node) {
  const bool outer = std::exchange(context_.in_present, true);
  const Ref days = std::get<Ref>(plan(node));
  context_.in_present = outer;
  return days;
}

Term ExpressionPlanner::calculate(Arithmetic op, const Term& left, const Term& right) {
  if (is_series(left) || is_series(right)) return call(operation_for(op), {left, right});
  return constant(calculate_constants(op, constant_of(left), constant_of(right)));
}

Ref ExpressionPlanner::shift(Ref series, Period distance) {
  if (distance == Period(0)) return series;
  if (is_backward(distance)) return call("ago", {series, reversed(distance)});
  return context_.in_present ? series : call("later", {series, distance});
}

Ref ExpressionPlanner::union_of(std::span<const Ref> series) {
  if (series.size() == 1) return call("known", {series.front()});
  const Ref first_half = union_of(series.first(series.size() / 2));
  const Ref second_half = union_of(series.subspan(series.size() / 2));
  return first_half == second_half ? first_half : call("or", {first_half, second_half});
}

void ExpressionPlanner::notice(std::string message) {
  if (std::ranges::count(notices_, message) == 0) notices_.push_back(std::move(message));
}

Ref ExpressionPlanner::calendar(const Node& node) {
  if (context_.calendar) return *context_.calendar;
  NodePtr series = context_.has_stock ? make_node(0, Read{{}, "close"}) : first_series_in(node);
  for (const Attribute& attribute : query_.attributes) {
    if (!series) series = first_series_in(*attribute.expression);
  }
  if (!series && query_.condition) series = first_series_in(*query_.condition);
  if (series) return std::get<Ref>(plan(*series));
  throw Error(sqlstate::kTypeMismatch, "query has no series, so it has no dates").at(node.position);
}

Term ExpressionPlanner::plan(const Read& read, const Place& /*place*/) {
  return add(engine::Read{read.symbol, read.property, read.view});
}

Term ExpressionPlanner::plan(const PortfolioRead& read, const Place& /*place*/) {
  return add(read);
}

// Any cross-section in it is of all stocks.
Term ExpressionPlanner::plan(const Bands& bands, const Place& place) {
  static const Universe kAllStocks;
  const Universe* outer = std::exchange(context_.stocks, &kAllStocks);
  const Term number = plan(*bands.operand, place.days);
  context_.stocks = outer;
  return number;
}

Term ExpressionPlanner::plan(const Lookup& lookup) {
  const Ref rows = add(engine::SqlExpression{"atom", lookup.sql, lookup.by_symbol});
  return lookup.by_symbol ? add(engine::Pick{rows, {engine::Key::Kind::kSymbol, "", lookup.symbol}})
                          : rows;
}

Ref ExpressionPlanner::while_member(const Universe& stocks, Ref series) {
  if (!stocks.is_dated()) return series;
  if (!stocks.band) return call("during", {series, add(engine::Membership{stocks.group})});
  // A stock is in no band on a day of its own on which it has no value.
  const Ref days = call("known", {add(engine::Read{{}, "close"})});
  return call("during",
              {series, call("among", {days, plan_condition(*stocks.band, *this, {days})})});
}

Period ExpressionPlanner::in_bars(Period period, Span bars) {
  constexpr int kWeeksInQuarter = 13;
  const auto* span = std::get_if<Span>(&period);
  if (span == nullptr || bars == Span{}) return period;
  if (bars.months == 0 && span->months % 3 == 0)
    return span->months / 3 * kWeeksInQuarter + span->days / bars.days;
  if (bars.months != 0 && span->days == 0 && span->months % bars.months == 0)
    return span->months / bars.months;
  notice(R"(this span is no whole number of bars, so it goes by the calendar; to count bars, )"
         R"(write "bars", as in "the 4 bar pcmove of weekly close")");
  return period;
}

Term ExpressionPlanner::plan(const Offset& offset, const Place& /*place*/) {
  return shift(plan_series(*offset.operand, "an offset"),
               in_bars(offset.distance, offset.operand->bars));
}

Term ExpressionPlanner::plan(const Calculation& calculation, const Place& place) {
  const auto [left, right] = plan_pair(*calculation.left, *calculation.right, place.days);
  return calculate(calculation.op, left, right);
}

Term ExpressionPlanner::plan(const Function& function, const Place& place) {
  const Term operand = plan(*function.operand, place.days);
  std::vector<Term> arguments{operand};
  for (const NodePtr& other : function.others) arguments.push_back(plan(*other, place.days));
  if (arguments.size() == 1 && !is_series(operand))
    return constant(apply_to_constant(*function.operation, constant_of(operand)));
  return located(place.position(),
                 [&] { return call(function.operation->name, std::move(arguments)); });
}

Term ExpressionPlanner::plan(const Bars& bars, const Place& /*place*/) {
  const auto* read = std::get_if<Read>(&bars.operand->form);
  if (read != nullptr && same_word(read->property, "ret")) {
    notice(R"(a bar of ret is the return of its last day alone; for that of a month, write )"
           R"("the pcmove of monthly total_return")");
  }
  return call(bar_function_for(*bars.operand),
              {plan_series(*bars.operand, "a bar"), Period(bars.unit)});
}

Term ExpressionPlanner::plan(const LastKnown& last, const Place& place) {
  std::vector<Term> arguments{plan_series(*last.operand, R"("the last known")")};
  arguments.emplace_back(place.days ? *place.days : calendar(place.node));
  if (last.within) arguments.emplace_back(*last.within);
  return call("last_known", std::move(arguments));
}

Term ExpressionPlanner::plan(const Choice& choice, const Place& place) {
  const std::array branches{choice.left.get(), choice.right.get()};
  std::array<Term, 2> values;
  std::vector<Ref> days;
  for (size_t i = 0; i < 2; ++i) {
    if (branches[i]->dates != kOwn) continue;
    values[i] = plan(*branches[i]);
    days.push_back(std::get<Ref>(values[i]));
  }
  if (place.node.dates == kFigure) days = {*place.days};
  const Ref condition = plan_condition(*choice.condition, *this, std::move(days));
  for (size_t i = 0; i < 2; ++i) {
    if (branches[i]->dates != kOwn) values[i] = plan(*branches[i], condition);
  }
  return call("choose", {condition, values[0], values[1]});
}

Term ExpressionPlanner::plan(const DaysFrom& days, const Place& /*place*/) {
  const Ref condition = plan_events(*days.condition, *this);
  if (days.until && context_.in_present) return condition;
  return call(days.until ? "days_until" : "days_since", {condition});
}

Term ExpressionPlanner::plan(const SinceEvent& since, const Place& place) {
  if (context_.in_present) return plan_series(*since.operand, "an aggregate");
  throw Error(sqlstate::kSyntax, R"("since the event" cannot be used here)")
      .with_hint("It is for an attribute with a repeat, alone or in arithmetic.")
      .at(place.position());
}

// A count is the sum of this, and a share its average.
Ref ExpressionPlanner::plan_counted(const Node& operand, std::optional<Ref> days) {
  if (operand.is_condition()) return std::get<Ref>(plan(operand, days));
  return call("known", {plan_series(operand, "a count", days)});
}

std::vector<Term> ExpressionPlanner::plan_operands(const Aggregate& aggregate) {
  const bool counts = !aggregate.user && counts_days(aggregate.name.text);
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
  if (aggregate.level && !aggregate.user) arguments.emplace_back(*aggregate.level);
  return arguments;
}

Term ExpressionPlanner::plan(const Aggregate& written, const Place& place) {
  Aggregate aggregate = written;
  if (aggregate.period) aggregate.period = in_bars(*aggregate.period, place.node.bars);
  std::vector<Term> arguments = plan_operands(aggregate);
  const Ref series = std::get<Ref>(arguments.front());
  if (aggregate.ahead && context_.in_present) return series;
  if (aggregate.user && !aggregate.user->takes_series) return plan_row_aggregate(aggregate, series);
  if (aggregate.user) {
    return add(engine::SqlExpression{aggregate.name.text,
                                     "coalesce(" + aggregate.user->sql_name + "(", false, series,
                                     fmt::format(", {}), '{{}}')", sql_period(*aggregate.period))});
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
  return call_aggregate(aggregate.ahead ? kNextPrefix : "", aggregate, std::move(arguments));
}

Ref ExpressionPlanner::call_aggregate(std::string_view prefix, const Aggregate& aggregate,
                                      std::vector<Term> arguments) {
  const auto call_as = [&](std::string_view name) {
    return call(fmt::format("{}{}", prefix, name), arguments);
  };
  const std::string& name = aggregate.name.text;
  const Span bars = aggregate.operand->bars;
  if (bars == Span{} || !is_in_list(name, "volatility sharpe"))
    return call_as(name == kCount ? "sum" : name);
  // Those two operations take their returns to be daily.
  const double bars_in_year = bars.months == 0 ? 52 : 12 / bars.months;
  const Ref deviation = call_as("stdev");
  const Ref of_one_bar =
      name == "sharpe" ? call("divide", {call_as("average"), deviation}) : deviation;
  return call("multiply", {of_one_bar, std::sqrt(bars_in_year)});
}

Ref ExpressionPlanner::plan_row_aggregate(const Aggregate& aggregate, Ref series) {
  const std::string before = fmt::format(
      "(SELECT mimsy.series_agg(date, CAST(result AS double precision)) FROM ("
      "SELECT date, {}(value) OVER (ORDER BY date {}) AS result FROM mimsy.unnest(",
      aggregate.user->sql_name, frame_of(aggregate.period));
  const Ref all =
      add(engine::SqlExpression{aggregate.name.text, before, false, series, ")) AS windows)"});
  if (!aggregate.period) return all;
  // This is 1 on just the days whose windows are full.
  return call("multiply", {all, call("known", {call("max", {series, *aggregate.period})})});
}

Term ExpressionPlanner::plan(const CrossSection& section, const Place& place) {
  return plan_across(section, place.node, false);
}

}  // namespace mimsy::language
