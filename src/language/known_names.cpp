// Tells whether a statement that has been parsed is really in the exact language.
#include "mimsy/language/known_names.h"

#include <set>

#include "mimsy/language/aggregates.h"
#include "mimsy/language/indicators.h"
#include "mimsy/language/parser.h"
#include "mimsy/overloaded.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

class NameChecker {
 public:
  explicit NameChecker(const Catalog& catalog) : catalog_(catalog) {}

  std::optional<size_t> check(const Query& query) {
    if (query.backtest) return check(*query.backtest, query.universe);
    std::vector<NodePtr> trees = query.atoms;
    for (const Attribute& attribute : query.attributes) trees.push_back(attribute.expression);
    const size_t attributes = trees.size();
    const bool has_formula_key = query.key.formula && !query.key.formula->is<BareName>();
    trees.insert(trees.end(), {has_formula_key ? query.key.formula : nullptr, query.condition,
                               query.top ? query.top->by : nullptr});
    for (const OrderKey& key : query.order) trees.push_back(key.by);
    for (const NodePtr& tree : trees) {
      if (tree) add_variables(*tree);
    }
    for (size_t i = 0; i < trees.size(); ++i) {
      if (i == attributes) {
        for (const Attribute& attribute : query.attributes) {
          if (attribute.name) own_.insert(lower(attribute.name->text));
        }
      }
      if (trees[i]) check(*trees[i], query.for_each);
    }
    return unknown_;
  }

  std::optional<size_t> check(const Define& define) {
    if (define.portfolio) return {};
    own_.insert(define.parameters.begin(), define.parameters.end());
    own_.insert(lower(define.name.text));
    add_variables(*define.body);
    check(*define.body, true);
    return unknown_;
  }

 private:
  std::optional<size_t> check(const Backtest& backtest, const Universe& stocks) {
    const Strategy& strategy = backtest.strategies.front();
    for_each_formula(strategy, [&](const NodePtr& formula) { add_variables(*formula); });
    for_each_formula(strategy, [&](const NodePtr& formula) { check(*formula, true); });
    if (strategy.interest) check(*strategy.interest, false);
    for (const Name& symbol : backtest.names_its_stocks ? stocks.names : std::vector<Name>())
      require(is_symbol(symbol, false), symbol);
    if (backtest.against) require(is_symbol(*backtest.against, false), *backtest.against);
    return unknown_;
  }

  void add_variables(const Node& node) {
    for_each_child(node.form, [&](const NodePtr& child) { add_variables(*child); });
    if (const auto* atom = std::get_if<Atom>(&node.form)) {
      for (const Atom::Argument& argument : atom->arguments) own_.insert(lower(argument.text));
    }
  }

  bool is_own(const Name& name) const { return own_.contains(lower(name.text)); }
  bool is_object(ObjectKind kind, const Name& name) const {
    return catalog_.find_object(kind, name.text).has_value();
  }
  bool is_property(const Name& name) const {
    return catalog_.find_property(name.text) || find_definition(catalog_, name.text);
  }
  bool is_symbol(const Name& name, bool has_stock) const {
    return is_own(name) || (has_stock && same_word(name.text, "stock")) ||
           catalog_.find_symbol(name.text);
  }
  // With no stock, a bare property is English for that of the one symbol in the question. A
  // definition may name its own symbols, so the resolver is left to decide.
  bool is_bare(const Name& name, bool has_stock) const {
    if (is_own(name)) return true;
    if (!name.quoted && catalog_.find_property(name.text)) return has_stock;
    if (is_symbol(name, has_stock)) return true;
    const std::optional<NamedObject> definition = find_definition(catalog_, name.text);
    if (definition) {
      return has_stock ||
             (!definition->is_indicator &&
              !is_in_list(
                  definition->name,
                  "macd macd_signal bollinger_upper bollinger_lower drawdown total_return"));
    }
    return has_stock && catalog_.find_property(name.text);
  }
  bool is_aggregate(const Name& name, bool has_period) const {
    const bool needs_period =
        is_statistic(name.text) || is_in_list(lower(name.text), "ema rsi atr");
    return (is_built_in(name.text) && (has_period || !needs_period)) ||
           is_object(ObjectKind::kAggregate, name) || takes_window_or_series(name);
  }
  bool takes_window_or_series(const Name& name) const {
    const std::optional<NamedObject> definition = find_definition(catalog_, name.text);
    if (!definition) return false;
    const std::vector<std::string> parameters = parameters_of(*definition).parameters;
    return definition->is_indicator || position_in(parameters, "n") || position_in(parameters, "x");
  }

  // In English, "roc(10)" gives the window, and not the series.
  bool takes_these(const Call& call) const {
    const std::optional<NamedObject> definition = find_definition(catalog_, call.name.text);
    return definition && !(definition->is_indicator && definition->body.starts_with("(x") &&
                           call.others.front()->is<Number>());
  }

  // "the beta of gs in 2017" lacks its market, "the volatility of gs today" its window, and in "the
  // 20 day average of pcmove of gs in 2017" the year can only be that of the rows.
  static bool is_whole(const Aggregate& aggregate) {
    const std::string name = lower(aggregate.name.text);
    if (!aggregate.extent) {
      const Node& operand = *aggregate.operand;
      return !aggregate.period || operand.dates != Node::Dates::kFigure || operand.bars != Span{};
    }
    const auto* dates = std::get_if<DayRange>(&aggregate.extent->dates);
    const bool is_one_day = dates != nullptr
                                ? dates->first == dates->last
                                : std::get<Recent>(aggregate.extent->dates).period == Period(1);
    return !(is_in_list(name, "beta correlation") && aggregate.others.empty()) &&
           find_indicator(name) == nullptr && !is_in_list(name, "ema rsi atr") &&
           !(is_one_day &&
             is_in_list(name, "stdev stdevp zscore volatility sharpe beta correlation"));
  }

  void require(bool is_known, const Name& name) {
    if (!is_known) unknown_ = std::min(unknown_.value_or(name.position), name.position);
  }

  void check(const Node& node, bool has_stock) {
    if (unknown_) return;
    located(node.position, [&] { check_own_names(node, has_stock); });
    check_children(node, has_stock);
  }

  void check_own_names(const Node& node, bool has_stock) {
    std::visit(
        Overloaded{
            [&](const BareName& bare) { require(is_bare(bare.name, has_stock), bare.name); },
            [&](const PropertyOf& of) {
              const bool has_property = is_own(of.property) || is_property(of.property);
              if (has_property && is_symbol(of.symbol, has_stock)) return;
              if (is_aggregate(of.property, false))
                return require(is_bare(of.symbol, has_stock), of.symbol);
              if (is_object(ObjectKind::kPortfolio, of.symbol)) {
                return require(!is_statistic(of.property.text) ||
                                   is_object(ObjectKind::kPortfolioProperty, of.property),
                               of.property);
              }
              require(false, has_property ? of.symbol : of.property);
            },
            [&](const Aggregate& aggregate) {
              require(is_aggregate(aggregate.name, aggregate.period || aggregate.extent) &&
                          is_whole(aggregate),
                      aggregate.name);
            },
            [&](const Viewed& viewed) {
              // In English, "the trailing 12 month average" of a daily series is a window.
              const Node& operand = *viewed.operand;
              const auto* of = std::get_if<PropertyOf>(&operand.form);
              const auto* bare = std::get_if<BareName>(&operand.form);
              const Name* name = of != nullptr     ? &of->property
                                 : bare != nullptr ? &bare->name
                                                   : nullptr;
              if (viewed.view.periods.months == 0 || name == nullptr || is_own(*name) ||
                  is_object(ObjectKind::kDefinition, *name))
                return;
              require(catalog_.is_filed(
                          {catalog_.find_symbol(of != nullptr ? of->symbol.text : name->text),
                           catalog_.find_property(name->text).value_or("close")}),
                      *name);
            },
            [&](const Call& call) {
              const bool is_choice =
                  is_in_list(lower(call.name.text), call.others.size() == 2 ? "max min" : "clip");
              require(is_choice || is_own(call.name) || find_function(call.name.text) != nullptr ||
                          takes_these(call),
                      call.name);
            },
            [&](const HasLabel& label) {
              require(is_own(label.column) || is_object(ObjectKind::kDefinition, label.column) ||
                          find_label(catalog_.labels(), label.column.text),
                      label.column);
            },
            [](const auto&) {}},
        node.form);
  }

  void check_children(const Node& node, bool has_stock) {
    // What is passed to a definition may be a group or a date, which only the resolver can tell.
    const auto* call = std::get_if<Call>(&node.form);
    const bool is_defined = call != nullptr && find_function(call->name.text) == nullptr &&
                            !is_built_in(call->name.text);
    if (const auto* section = std::get_if<CrossSection>(&node.form);
        section != nullptr && section->method.text == "neutral") {
      for (const std::string& label : catalog_.labels()) own_.insert(lower(label));
    }
    const auto* aggregate = std::get_if<Aggregate>(&node.form);
    const bool is_for_each =
        has_stock || is_defined || (call != nullptr && call->symbol) || node.is<CrossSection>() ||
        (aggregate != nullptr && is_rank(aggregate->name.text) && !aggregate->period);
    for_each_child(node.form, [&](const NodePtr& child) {
      if (!is_defined || !child->is<BareName>()) check(*child, is_for_each);
    });
  }

  const Catalog& catalog_;
  std::set<std::string> own_;  // the names that the statement itself gives, in lower case
  std::optional<size_t> unknown_;
};

}  // namespace

std::optional<size_t> first_unknown_name(const Statement& statement, const Catalog& catalog) {
  return std::visit<std::optional<size_t>>(
      Overloaded{[&](const Query& query) { return NameChecker(catalog).check(query); },
                 [&](const Watch& watch) { return NameChecker(catalog).check(watch.query); },
                 [&](const Define& define) { return NameChecker(catalog).check(define); },
                 [](const auto&) { return std::nullopt; }},
      statement);
}

}  // namespace mimsy::language
