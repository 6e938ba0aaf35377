// Walks a statement's trees, and resolves all but the names of series.
#include "mimsy/language/resolver.h"

#include <algorithm>

#include "mimsy/interrupt.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/name_resolver.h"
#include "mimsy/language/planner.h"
#include "mimsy/series/operations.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// Turns the operand of "atr" ("ibm", "stock" or "weekly ibm") into that stock's high, low or close.
NodePtr property_of_bars(const NodePtr& stock, const char* property) {
  if (const auto* bare = std::get_if<BareName>(&stock->form)) {
    return make_node(stock->position, PropertyOf{{property, stock->position}, bare->name});
  }
  if (!stock->is<Bars, Viewed>()) {
    throw Error(sqlstate::kSyntax,
                R"(aggregate "atr" takes a symbol, or "stock" for the current one)");
  }
  Node::Form form = stock->form;
  for_each_child(form, [&](NodePtr& child) { child = property_of_bars(child, property); });
  return make_node(stock->position, std::move(form));
}

// The stored series whose units `node` has, as an average of closes has the close's. Null if none.
const Read* price_under(const Node& node) {
  const auto* aggregate = std::get_if<Aggregate>(&node.form);
  const Operation* operation =
      aggregate != nullptr ? find_operation(lower(aggregate->name.text)) : nullptr;
  const Read* read = std::get_if<Read>(&node.form);
  if (node.is<Offset, Bars, LastKnown>() || (operation != nullptr && operation->is_level)) {
    for_each_child(node.form, [&](const NodePtr& child) { read = price_under(*child); });
  }
  return read;
}

// Beside daily rows, a figure is known on days before its period has ended.
void note_future_figures(const Query& query, std::vector<std::string>& notices) {
  if (!figures_shown(query).empty()) return;
  const Day first = query.condition ? possible_dates(query.condition).first : kFirstDay;
  const auto check = [&](const NodePtr& node, std::string_view part) {
    if (node && figure_spread_after(*node, first) != nullptr)
      notices.push_back(fmt::format("{} reads the future, in a figure for a period", part));
  };
  check(query.key.formula, "the key");
  check(query.condition, "the condition");
  if (query.top) check(query.top->by, query.top->lowest ? R"("bottom")" : R"("top")");
}

NodePtr hundredfold(const NodePtr& node) {
  return make_node(node->position, Calculation{Arithmetic::kMultiply, node,
                                               make_node(node->position, Number{100})});
}

// Gives "5%" the scale of the series beside it.
void scale_percent(NodePtr& constant, const Node& series) {
  using enum Unit::Kind;
  if (constant->unit.kind != kPercent || series.unit.kind == kPercent ||
      series.dates == Node::Dates::kNone) {
    return;
  }
  if (series.unit.kind != kRatio && series.unit.kind != Unit::Kind::kFraction) {
    throw Error(sqlstate::kTypeMismatch, "a percentage cannot stand beside {}",
                series.unit.kind == kPrice   ? "a price"
                : series.unit.kind == kCount ? "a count"
                                             : "a series that may not be one")
        .with_hint(R"(Write a plain number, or for a change, "is up more than 5%".)")
        .at(constant->position);
  }
  if (series.unit.hundredfold) constant = hundredfold(constant);
}

// Whether it is a price, a count, a ratio of two prices or a running product such as total_return.
bool is_price_like(const Node& node) {
  using enum Unit::Kind;
  if (node.unit.kind == kPrice || node.unit.kind == kCount) return true;
  if (const auto* aggregate = std::get_if<Aggregate>(&node.form))
    return aggregate->name.text == "product" && !aggregate->period && !aggregate->extent;
  if (const auto* choice = std::get_if<Choice>(&node.form)) return is_price_like(*choice->left);
  if (const auto* calculation = std::get_if<Calculation>(&node.form)) {
    const auto& [op, left, right] = *calculation;
    if (op == Arithmetic::kMultiply && left->dates == Node::Dates::kNone)
      return is_price_like(*right);
    return (op == Arithmetic::kMultiply || op == Arithmetic::kDivide) && is_price_like(*left) &&
           (right->dates == Node::Dates::kNone || is_price_like(*right)) &&
           node.unit.kind == kRatio;
  }
  bool is_so = false;
  if (node.is<Offset, Bars, LastKnown>())
    for_each_child(node.form, [&](const NodePtr& child) { is_so = is_price_like(*child); });
  return is_so;
}

bool is_single_figure(const Node& node) {
  return node.dates == Node::Dates::kFigure && node.bars == Span{};
}

void refuse_single_figure(const Node& operand, std::string_view what) {
  if (!is_single_figure(operand)) return;
  throw Error(sqlstate::kTypeMismatch, "{} needs a series, not one figure for a period", what)
      .with_hint(R"(To choose days, write "when date is". For a series of figures, add "by year".)")
      .at(operand.position);
}

// Either is spread over the days of the other, if that has several.
void refuse_single_figures(const Node& a, const Node& b, std::string_view what) {
  if (b.dates == Node::Dates::kNone || is_single_figure(b)) refuse_single_figure(a, what);
  if (a.dates == Node::Dates::kNone) refuse_single_figure(b, what);
}

}  // namespace

void require_condition(const Node& operand, std::string_view aggregate) {
  if (operand.is_condition()) return;
  throw Error(sqlstate::kTypeMismatch, R"(aggregate "{}" takes a condition)", aggregate)
      .at(operand.position);
}

Name plain_name(const Name& name, const Names& names) {
  if (std::optional<Name> plain = names.plain(name)) return *plain;
  throw Error(sqlstate::kTypeMismatch, "argument \"{}\" must be a name", name.text);
}

NodePtr Resolver::resolve(const NodePtr& node, const Scope& scope) {
  check_interrupt();
  const Place place{scope, *node, scope.names->position.value_or(node->position)};
  if (++nodes_ > most_nodes_ || ++depth_ > 2 * kTallestTree) {
    throw Error(sqlstate::kTooComplex, "query is too large once its definitions are written out")
        .at(place.position);
  }
  NodePtr result = std::visit([&](const auto& form) { return resolve(form, place); }, node->form);
  --depth_;
  return result;
}

// Resolves a node, and checks that what was written as an expression did not name a condition.
NodePtr Resolver::resolve_like(const NodePtr& node, const Scope& scope) {
  NodePtr result = resolve(node, scope);
  return node->is_condition() ? result : as_expression(std::move(result));
}

template <class Form>
NodePtr Resolver::resolve(const Form& form, const Place& place) {
  if constexpr (std::is_same_v<Form, Offset>) {
    if (NodePtr previous = as_previous(form, place)) return previous;
  }
  Node::Form copy = form;
  for_each_child(copy, [&](NodePtr& child) { child = resolve_like(child, place.scope); });
  if constexpr (std::is_same_v<Form, Compare> || std::is_same_v<Form, Cross>) {
    Form& test = std::get<Form>(copy);
    scale_percent(test.left, *test.right);
    scale_percent(test.right, *test.left);
    require_one_currency(*test.left, *test.right, "compared");
    check_threshold(*test.left, *test.right);
    check_threshold(*test.right, *test.left);
    if (std::is_same_v<Form, Cross> || test.period)
      refuse_single_figures(*test.left, *test.right, test.period ? "an interval" : "a cross");
  }
  if constexpr (std::is_same_v<Form, Calculation>) {
    using enum Arithmetic;
    if (auto& [op, left, right] = std::get<Form>(copy);
        op != kMultiply && op != kDivide && op != kPower) {
      scale_percent(left, *right);
      scale_percent(right, *left);
      require_one_currency(*left, *right,
                           op == kAdd        ? "added"
                           : op == kSubtract ? "subtracted"
                                             : "compared");
    }
  }
  if constexpr (std::is_same_v<Form, Choice>) {
    Form& choice = std::get<Form>(copy);
    scale_percent(choice.left, *choice.right);
    scale_percent(choice.right, *choice.left);
    require_one_currency(*choice.left, *choice.right, "one series");
  }
  if constexpr (std::is_same_v<Form, Change>) {
    // The amount may be a name or an argument that stands for "5%".
    Form& change = std::get<Form>(copy);
    refuse_single_figure(*change.subject, "a change");
    if (auto& amount = change.amount; amount && amount->size->unit.kind == Unit::Kind::kPercent) {
      amount->size = hundredfold(amount->size);
      amount->percent = true;
    }
    // One figure has no move to compare, so like a number, it is an amount.
    if (change.amount && is_single_figure(*change.amount->size)) change.amount->by = true;
  }
  if constexpr (std::is_same_v<Form, Offset>)
    refuse_single_figure(*std::get<Form>(copy).operand, "an offset");
  return place.make(std::move(copy));
}

// A statistic of returns takes any price as its returns. A beta or a correlation takes only a bare
// symbol so, since either may well be meant on prices.
NodePtr Resolver::as_returns(const NodePtr& operand, std::string_view aggregate) {
  const auto make = [&](Node::Form form) { return make_node(operand->position, std::move(form)); };
  const auto hundredth = [&](const NodePtr& percent) {
    return make(Calculation{Arithmetic::kDivide, percent, make(Number{100})});
  };
  const Node* inner = operand.get();
  while (inner->is<Offset, Bars>())
    for_each_child(inner->form, [&](const NodePtr& child) { inner = child.get(); });
  const auto* read = std::get_if<Read>(&inner->form);
  const bool is_symbol =
      read != nullptr && read->is_bare && (!read->symbol || catalog_.is_priced(*read->symbol));
  const bool may_be_of_prices = is_in_list(aggregate, "beta correlation covariance");
  if (!is_symbol) {
    if (may_be_of_prices) return operand;
    if (read != nullptr && read->is_bare &&
        !catalog_.find_object(ObjectKind::kSaved, *read->symbol)) {
      throw Error(sqlstate::kTypeMismatch, R"("{}" is a rate or a factor, and has no price)",
                  *read->symbol)
          .with_hint(
              R"(If it is a return in percent, divide it by 100. If it is a level, write "close of" before it.)")
          .at(operand->position);
    }
    if (operand->unit == kPercentage) return hundredth(operand);
    if (const auto* of = std::get_if<PortfolioRead>(&operand->form);
        of && of->function == "value") {
      uses_.properties.insert("ret");
      PortfolioRead returns = *of;
      returns.function = "ret";
      return make(std::move(returns));
    }
    if (!is_price_like(*operand)) return operand;
  } else if (may_be_of_prices) {
    uses_.remarks.push_back(fmt::format(
        R"(In a {}, a bare symbol is its return. For prices, write "close of" before it.)",
        aggregate));
  }
  if (!is_symbol || inner != operand.get() || read->view.periods != Periods{})
    return hundredth(make(Aggregate{{"pcmove"}, {}, operand}));
  return make(Read{read->symbol,
                   *uses_.properties.insert(require_property(catalog_, "ret")).first,
                   {.currency = read->view.currency}});
}

void Resolver::resolve_extent(Aggregate& aggregate, const Scope& scope) {
  const auto* recent = std::get_if<Recent>(&aggregate.extent->dates);
  if (recent == nullptr) return;
  refuse_latest_in_backtest(aggregate.name.position);
  uses_.properties.insert("close");
  if (!scope.for_each && !assumed_) latest_.offer(make_node(0, aggregate));
  aggregate.extent->dates = assumed_ ? DayRange{} : latest_.dates_of(*recent);
}

NodePtr Resolver::resolve(const Aggregate& written, const Place& place) {
  const std::string& word = written.name.text;
  const bool is_users = !is_reserved(word) && catalog_.find_object(ObjectKind::kAggregate, word);
  if (is_rank(word) && !is_users) {
    if (!written.period) return resolve(CrossSection{written.name, written.operand}, place);
    if (quantiles_named(word) != 0) {
      throw Error(sqlstate::kSyntax, "a {} is across stocks, and has no period", lower(word))
          .at(place.position);
    }
  }
  if (const auto definition =
          is_users || is_reserved(word) ? std::nullopt : definition_named(word, place.names())) {
    if (NodePtr applied = apply_as_aggregate(*definition, written, place)) return applied;
  }
  Aggregate aggregate = written;
  place.at(aggregate.name, [&] {
    if (!same_word(aggregate.name.text, "atr")) return;
    aggregate.operand = property_of_bars(written.operand, "high");
    aggregate.others = {property_of_bars(written.operand, "low"),
                        property_of_bars(written.operand, "close")};
  });
  aggregate.operand = resolve(aggregate.operand, place.scope);
  for (NodePtr& other : aggregate.others) other = resolve_like(other, place.scope);
  place.at(aggregate.name, [&] { resolve_aggregate(aggregate, catalog_); });
  const std::string& name = aggregate.name.text;
  if (aggregate.user || !counts_days(name)) {
    as_expression(aggregate.operand);
  } else if (name != kCount) {
    require_condition(*aggregate.operand, name);
  }
  if (!aggregate.user &&
      is_in_list(
          name,
          "return annual_return volatility sharpe max_drawdown beta correlation covariance")) {
    aggregate.operand = as_returns(aggregate.operand, name);
    for (NodePtr& other : aggregate.others) other = as_returns(other, name);
  }
  if (aggregate.period && aggregate.others.empty())
    refuse_single_figure(*aggregate.operand, "a window");
  if (aggregate.extent) resolve_extent(aggregate, place.scope);
  if (aggregate.until_delisted) aggregate.latest = latest_.of_market();
  return place.make(std::move(aggregate));
}

NodePtr Resolver::resolve(const Recent& recent, const Place& place) {
  refuse_latest_in_backtest(place.position);
  uses_.properties.insert("close");
  return place.make(DateIn{assumed_ ? DayRange{} : latest_.dates_of(recent)});
}

NodePtr Resolver::resolve(const HasLabel& written, const Place& place) {
  if (place.names().is_open(written.column)) return place.make(DateIn{});
  if (const NodePtr bands = bands_named(written.column, place.scope))
    return place.at(written.column, [&] { return in_band(bands, written.value); });
  HasLabel label = written;
  return place.at(written.column, [&] {
    label.column.text = require_label(catalog_, plain_name(written.column, place.names()).text);
    if (!place.scope.has_stock())
      throw Error(sqlstate::kSyntax, R"("{}" needs "for each stock")", label.column.text);
    const engine::Labels& labels = catalog_.labels_in(label.column.text);
    const auto has_it = [&](const auto& entry) { return same_word(entry.second, label.value); };
    if (std::ranges::none_of(labels, has_it)) {
      std::vector<std::string> known;
      for (const auto& [symbol, value] : labels) known.push_back(value);
      throw Error(sqlstate::kUnknownObject, R"(no stock has "{}" for its {})",
                  abbreviate(label.value), label.column.text)
          .with_hint(did_you_mean(label.value, sorted_unique(std::move(known))));
    }
    if (!place.scope.symbol) return place.make(std::move(label));
    const auto own = labels.find(*place.scope.symbol);
    return place.make(DateIn{own != labels.end() && has_it(*own) ? DayRange{} : kNoDays});
  });
}

NodePtr Resolver::resolve(const NamedCondition& named, const Place& place) {
  const auto* bare = std::get_if<BareName>(&named.name->form);
  if (bare != nullptr && place.names().is_open(bare->name)) return place.make(DateIn{});
  NodePtr meaning = resolve(named.name, place.scope);
  if (meaning->is_condition()) return meaning;
  throw Error(sqlstate::kSyntax, "expected a condition, but found a series")
      .with_hint(R"(Go on with a comparison, "is up", "is down" or "crosses".)")
      .at(place.position);
}

// Warns when a split-adjusted price is compared with a constant, which usually means the raw price.
void Resolver::check_threshold(const Node& series, const Node& constant) {
  const Read* read = price_under(series);
  const auto* number = std::get_if<Number>(&constant.form);
  if (read == nullptr || constant.dates != Node::Dates::kNone ||
      (number != nullptr && number->value == 0) || !uses_.notices.empty()) {
    return;
  }
  const auto is_restated = [&](const std::string& symbol) {
    return catalog_.is_restated({symbol, read->property, read->view});
  };
  if (read->symbol || listed_.empty() ? !catalog_.is_restated(*read)
                                      : std::ranges::none_of(listed_, is_restated)) {
    return;
  }
  uses_.notices.push_back(fmt::format(
      R"({0} is restated for splits, and compared with a constant; for the price on the day, write "raw {0}")",
      read->property));
}

Universe Resolver::resolve(Universe universe, const Names& names) {
  for (const Name& written : std::exchange(universe.names, {})) {
    if (names.is_open(written)) return {};
    located(names.position.value_or(written.position), [&] {
      const std::string name = plain_name(written, names).text;
      if (universe.kind == Universe::Kind::kGroup) {
        try {
          catalog_.group(name);
          universe.group = name;
        } catch (const Error& error) {
          if (error.is(sqlstate::kUnknownObject))
            universe.band = find_band(name, names.position.value_or(written.position));
          if (!universe.band) throw;
          universe.kind = Universe::Kind::kAll;
        }
      } else if (universe.kind == Universe::Kind::kList) {
        universe.symbols.push_back(require_symbol(catalog_, name));
      } else {
        universe.symbols = catalog_.symbols_held(require_portfolio(catalog_, name));
      }
    });
  }
  universe.symbols = sorted_unique(std::move(universe.symbols));
  return universe;
}

// A bare word is a column of the master unless it is a series.
void Resolver::resolve(Key& key, const Scope& scope) {
  const size_t position = key.formula->position;
  const auto* bare = std::get_if<BareName>(&key.formula->form);
  if (key.kind == KeyKind::kSeries && bare != nullptr && !is_property(bare->name.text) &&
      scope.names->variable(bare->name) == nullptr &&
      !scope.names->attributes.contains(lower(bare->name.text))) {
    const std::vector<std::string> labels = catalog_.labels();
    const std::string& name = bare->name.text;
    if (same_word(name, "quarter") && !find_label(labels, name) && !catalog_.find_symbol(name)) {
      key.kind = KeyKind::kQuarter;
    } else if (find_label(labels, name) ||
               (looks_misspelt(name, labels) && !catalog_.find_symbol(name))) {
      key.kind = KeyKind::kLabel;
      key.label = located(position, [&] { return require_label(catalog_, name); });
    }
  }
  if (key.kind == KeyKind::kLabel && !scope.for_each) {
    throw Error(sqlstate::kSyntax, R"(this key needs "for each stock")").at(position);
  }
  key.formula = key.kind == KeyKind::kSeries ? resolve(key.formula, scope) : nullptr;
}

void Resolver::resolve(Top& top, const Scope& scope) {
  top.by = resolve_like(top.by, scope);
  if (!top.label || !keeps_currencies_apart(top.label->text))
    require_one_currency(*top.by, "ranked");
  if (top.label) top.bands = bands_named(*top.label, scope);
  if (top.bands) top.label.reset();
  if (top.label) {
    top.label->text =
        located(top.label->position, [&] { return require_label(catalog_, top.label->text); });
  }
}

void Resolver::note_latest_date(const Query& query) {
  if (!latest_.was_asked()) return;
  const DayRange dates = query.condition ? possible_dates(query.condition) : DayRange{};
  const std::vector<const Node*> figures = figures_shown(query);
  const auto is_single = [](const Node* figure) { return figure->bars == Span{}; };
  uses_.is_of_latest_date =
      !query.repeats() &&
      (dates.first == dates.last || (!figures.empty() && std::ranges::all_of(figures, is_single)));
  const auto& market = uses_.market_days = latest_.market_used();
  if (market == nullptr || market->ending_earlier == 0) return;
  uses_.notices.push_back(
      fmt::format("the latest date is {}, and {} of the {} stocks end{} earlier",
                  format_day(market->days.last()), market->ending_earlier, market->stocks,
                  market->ending_earlier == 1 ? "s" : ""));
}

Uses Resolver::run(Query& query) {
  Names names;
  const Scope scope{&names, query.for_each, {}};
  query.universe = resolve(query.universe, names);
  listed_ = query.universe.symbols;
  if (query.backtest) {
    resolve(*query.backtest);
    return std::move(uses_);
  }
  std::vector<NodePtr> trees = query.atoms;
  for (const Attribute& attribute : query.attributes) trees.push_back(attribute.expression);
  trees.insert(trees.end(),
               {query.key.formula, query.condition, query.top ? query.top->by : nullptr});
  for (const OrderKey& key : query.order) trees.push_back(key.by);
  for (const NodePtr& tree : trees) {
    if (tree) names.bind_atoms(tree, catalog_, uses_);
  }

  for (Attribute& attribute : query.attributes) {
    attribute.expression = resolve_like(attribute.expression, scope);
    latest_.offer(attribute.expression);
  }
  for (const Attribute& attribute : query.attributes) {
    if (attribute.name) names.attributes[lower(attribute.name->text)] = attribute.expression;
  }
  if (query.key.formula) resolve(query.key, scope);
  if (query.condition) query.condition = resolve(query.condition, scope);
  if (query.top) resolve(*query.top, scope);
  if (query.analysis) resolve_analysis(query);
  for (OrderKey& key : query.order) {
    if (key.by) key.by = resolve_like(key.by, scope);
    if (key.by && !(query.limit && query.limit->for_each_stock))
      require_one_currency(*key.by, "ranked");
  }
  if (query.verb == "summarize" &&
      !(query.key.kind == KeyKind::kLabel &&
        (!query.key.label || keeps_currencies_apart(*query.key.label)))) {
    for (const Attribute& attribute : query.attributes)
      require_one_currency(*attribute.expression, "taken together");
  }
  note_latest_date(query);
  if (!uses_.is_of_latest_date) note_future_figures(query, uses_.notices);
  return std::move(uses_);
}

Uses Resolver::run(Define& define) {
  assumed_ = {define.portfolio ? ObjectKind::kPortfolioProperty : ObjectKind::kDefinition,
              define.name.text};
  Names names;
  if (define.portfolio) names.portfolio = "";
  for (const std::string& parameter : define.parameters) names.arguments[parameter] = {};
  define.body =
      expand(define.name.text, define.body, std::move(names), {{}, !define.portfolio, {}});
  return std::move(uses_);
}

Uses resolve(Query& query, const Catalog& catalog) { return Resolver(query, catalog).run(query); }

Uses resolve(Define& define, const Catalog& catalog) {
  const Query none;
  return Resolver(none, catalog).run(define);
}

}  // namespace mimsy::language
