// Resolves each name in a query or a definition to what it stands for.
#include "mimsy/language/name_resolver.h"

#include <fmt/format.h>
#include <algorithm>

#include "mimsy/language/aggregates.h"
#include "mimsy/language/atoms.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/parser.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

template <class Entry>
const Entry* find_word(const std::map<std::string, Entry>& entries, const Name& name) {
  const auto found = name.quoted ? entries.end() : entries.find(lower(name.text));
  return found == entries.end() ? nullptr : &found->second;
}

// Follows a name from each definition to its caller, for as long as what is passed is a name.
Names::Argument origin_of(Names::Argument argument) {
  while (argument.node && argument.node->is<BareName>()) {
    const auto* outer = argument.names->argument(std::get<BareName>(argument.node->form).name);
    if (outer == nullptr) break;
    argument = *outer;
  }
  return argument;
}

Lookup for_stock(Lookup lookup, const Scope& scope) {
  if (lookup.by_symbol && !scope.has_stock()) {
    throw Error(sqlstate::kSyntax, "Symbol in an atom needs \"for each stock\"")
        .with_hint("For one stock, put its symbol in quotes.");
  }
  lookup.symbol = scope.symbol;
  return lookup;
}

bool is_current_stock(const Name& name) { return !name.quoted && same_word(name.text, "stock"); }

}  // namespace

void Names::bind_atoms(const NodePtr& node, const Catalog& catalog, Uses& uses) {
  for_each_child(node->form, [&](const NodePtr& child) { bind_atoms(child, catalog, uses); });
  const auto* atom = std::get_if<Atom>(&node->form);
  if (atom == nullptr) return;
  located(position.value_or(node->position), [&] {
    const BoundAtom bound(*atom, catalog);
    for (const auto& [name, series] : bound.variables()) {
      if (variables.try_emplace(lower(name), series).first->second.sql != series.sql) {
        throw Error(sqlstate::kAmbiguous, "\"{}\" stands for two different columns", name);
      }
    }
    atoms.emplace(node.get(), bound.match());
    uses.relations.insert(bound.relation());
    if (!position) {
      uses.atoms[node->position] = {atom->end, mimsy_string(bound.relation() + atom->brackets)};
    }
  });
}

const Lookup* Names::variable(const Name& name) const { return find_word(variables, name); }
const Names::Argument* Names::argument(const Name& name) const {
  return find_word(arguments, name);
}

bool Names::gives(const Name& name) const {
  return argument(name) != nullptr || variable(name) != nullptr ||
         attributes.contains(lower(name.text));
}

std::optional<Name> Names::plain(const Name& name) const {
  const Argument* passed = argument(name);
  if (passed == nullptr) return name;
  const NodePtr origin = origin_of(*passed).node;
  if (!origin || !origin->is<BareName>()) return {};
  return std::get<BareName>(origin->form).name;
}

bool Names::is_open(const Name& name) const {
  const Argument* passed = argument(name);
  return passed != nullptr && !origin_of(*passed).node;
}

NodePtr Resolver::resolve(const Atom& /*atom*/, const Place& place) {
  const Match& match = place.names().atoms.at(&place.node);
  return located(place.position, [&] {
    return place.make(Match{for_stock(match.rows, place.scope), match.dated});
  });
}

NodePtr Resolver::resolve(const BareName& bare, const Place& place) {
  const Names::Argument* argument = place.names().argument(bare.name);
  if (argument == nullptr)
    return place.at(bare.name, [&] { return resolve_bare(bare.name, place); });
  if (!argument->node) return place.make(Read{{}, "close"});
  // An argument is resolved with the caller's names, but for the stock of the place that uses it.
  return resolve(argument->node, {argument->names, place.scope.for_each, place.scope.symbol});
}

// The query's own names come first, so that nothing that is defined or loaded later can take one
// over. Then a property comes before a symbol, unless it is in quotes.
NodePtr Resolver::resolve_bare(const Name& name, const Place& place) {
  const Scope& scope = place.scope;
  const Names& names = place.names();
  if (const Lookup* variable = names.variable(name)) return place.make(for_stock(*variable, scope));
  if (const auto named = names.attributes.find(lower(name.text)); named != names.attributes.end()) {
    // The attribute's nodes count towards kMostNodes again at each use.
    for (std::vector<const Node*> left{named->second.get()}; !left.empty(); ++nodes_) {
      const Node* node = left.back();
      left.pop_back();
      for_each_child(node->form, [&](const NodePtr& child) { left.push_back(child.get()); });
    }
    return named->second;
  }
  if (names.portfolio) {
    if (NodePtr node = portfolio_property(name.text, *names.portfolio, place)) return node;
  }
  const std::optional<std::string> property = catalog_.find_property(name.text);
  const auto definition = definition_named(name.text, names);
  const bool is_shared = definition && definition->is_indicator && !names.is_indicator;
  const bool hidden = !name.quoted && (property || (definition && !is_shared));
  if (const auto symbol = hidden ? std::nullopt : catalog_.find_symbol(name.text)) {
    if (!is_shared || name.quoted || !scope.for_each) return bare_close(symbol, place);
    throw Error(sqlstate::kAmbiguous, R"("{}" is both a symbol and an indicator)", name.text)
        .with_hint(fmt::format(R"(Write "close of {0}" or "{0} of stock".)", name.text));
  }
  if (definition) return apply(*definition, scope, place);
  if (!property && is_current_stock(name) && scope.has_stock()) {
    return bare_close(scope.symbol, place);
  }
  if (!property) throw_unknown(name.text, scope);
  if (scope.has_stock()) return read(scope.symbol, *property, place);
  const std::string& needy =
      names.definitions.empty() || names.portfolio ? name.text : names.definitions.front();
  throw Error(sqlstate::kSyntax, "property \"{}\" needs a symbol", needy)
      .with_hint(fmt::format(
          R"(Write "{} of" and a symbol, or begin the query with "for each stock".)", needy));
}

bool Resolver::is_property(std::string_view name) const {
  return catalog_.find_property(name) || find(ObjectKind::kDefinition, name) ||
         indicator_named(name);
}

// "stdev of ibm" is a property, but "stdev of close" can only be the aggregate.
bool Resolver::means_aggregate(const PropertyOf& form, const Names& names) const {
  const std::string& name = form.property.text;
  const std::optional<NamedObject> definition = definition_named(name, names);
  const bool takes_series = definition && position_in(parameters_of(*definition).parameters, "x");
  if (!takes_series && !is_built_in(name) && !catalog_.find_object(ObjectKind::kAggregate, name))
    return false;
  if (!is_property(name) || takes_series) return true;
  const std::optional<Name> operand = names.plain(form.symbol);
  if (!operand) return !names.is_open(form.symbol);
  return names.variable(*operand) != nullptr || names.attributes.contains(lower(operand->text)) ||
         (is_property(operand->text) && !catalog_.find_symbol(operand->text));
}

Scope Resolver::scope_for(const Name& written, const Place& place) const {
  if (place.names().is_open(written)) return place.scope.applied_to({});
  return place.at(written, [&] {
    const std::optional<Name> symbol = place.names().plain(written);
    if (!symbol)
      throw Error(sqlstate::kTypeMismatch, "argument \"{}\" must be a symbol", written.text);
    if (is_current_stock(*symbol) && place.scope.has_stock() &&
        !catalog_.find_symbol(symbol->text)) {
      return place.scope;
    }
    return place.scope.applied_to(require_symbol(catalog_, symbol->text));
  });
}

NodePtr Resolver::resolve(const PropertyOf& form, const Place& place) {
  const Names& names = place.names();
  if (const Names::Argument* argument = names.argument(form.property)) {
    const Scope stock = scope_for(form.symbol, place);
    if (!argument->node) return place.make(Read{{}, "close"});
    return resolve(argument->node, {argument->names, stock.for_each, stock.symbol});
  }
  const std::string& name = form.property.text;
  if (place.at(form.property, [&] { return means_aggregate(form, names); })) {
    const NodePtr operand = make_node(form.symbol.position, BareName{form.symbol});
    return resolve(Aggregate{form.property, {}, operand}, place);
  }
  const std::string owner = names.plain(form.symbol).value_or(Name{}).text;
  if (catalog_.find_object(ObjectKind::kPortfolio, owner) && !catalog_.find_symbol(owner) &&
      (!is_property(name) || find_portfolio_function(name) ||
       find(ObjectKind::kPortfolioProperty, name))) {
    return resolve(PortfolioProperty{form.property, form.symbol}, place);
  }
  if (const auto definition = definition_named(name, names))
    return apply(*definition, scope_for(form.symbol, place), place);
  const std::string property =
      place.at(form.property, [&] { return require_property(catalog_, name); });
  return read(scope_for(form.symbol, place).symbol, property, place);
}

NodePtr Resolver::resolve(const PortfolioProperty& form, const Place& place) {
  const std::string portfolio = place.at(form.portfolio, [&] {
    if (place.names().is_open(form.portfolio)) return std::string();
    return require_portfolio(catalog_,
                             place.names().plain(form.portfolio).value_or(form.portfolio).text);
  });
  return place.at(form.property, [&] {
    const std::string& name = form.property.text;
    if (NodePtr node = portfolio_property(name, portfolio, place, form.stock)) return node;
    throw Error(sqlstate::kUnknownProperty, "unknown portfolio property \"{}\"", abbreviate(name))
        .with_hint(did_you_mean(name, portfolio_properties()));
  });
}

// Null unless it is a function that is built in.
NodePtr Resolver::resolve_function(const Call& call, const Scope& scope, const Place& place) {
  const std::string name = lower(call.name.text);
  const std::vector<NodePtr>& arguments = call.others;
  const auto join = [&](Arithmetic op, const NodePtr& a, const NodePtr& b) {
    return make_node(place.position, Calculation{op, as_expression(a), as_expression(b)});
  };
  using enum Arithmetic;
  if (arguments.size() == 2 && (name == "max" || name == "min"))
    return resolve(join(name == "max" ? kGreatest : kLeast, arguments[0], arguments[1]), scope);
  if (arguments.size() == 3 && name == "clip")
    return resolve(join(kLeast, join(kGreatest, arguments[0], arguments[1]), arguments[2]), scope);
  const Operation* function = find_function(name);
  if (function == nullptr) return nullptr;
  std::vector<NodePtr> resolved;
  resolved.reserve(arguments.size());
  for (const NodePtr& argument : arguments)
    resolved.push_back(as_expression(resolve(argument, scope)));
  if (arguments.size() == 2 && name == "round") {
    const auto* digits = std::get_if<Number>(&resolved[1]->form);
    if (digits != nullptr && (digits->value != std::floor(digits->value) || digits->value > 15)) {
      throw Error(sqlstate::kBadArgument, R"("round" takes a whole number of digits, up to 15)")
          .at(place.position);
    }
    const NodePtr unit = join(kPower, place.make(Number{10}), resolved[1]);
    return join(kDivide, place.make(Function{function, join(kMultiply, resolved[0], unit)}), unit);
  }
  if (const size_t count = function->parameters.size(); arguments.size() != count) {
    throw Error(sqlstate::kUnknownFunction, "\"{}\" takes {} argument{}, not {}", name, count,
                count == 1 ? "" : "s", arguments.size())
        .at(place.position);
  }
  return place.make(Function{function, resolved.front(), {resolved.begin() + 1, resolved.end()}});
}

NodePtr Resolver::resolve(const Call& call, const Place& place) {
  const Scope scope = call.symbol ? scope_for(*call.symbol, place) : place.scope;
  const std::string& name = call.name.text;
  const auto stored =
      place.names().is_indicator ? std::nullopt : find(ObjectKind::kDefinition, name);
  if (const auto definition = stored ? stored : indicator_named(name))
    return apply(*definition, scope, place, call.others);
  if (NodePtr function = resolve_function(call, scope, place)) return function;
  std::vector<std::string> known = catalog_.object_names(ObjectKind::kDefinition);
  for (const Operation& operation : operations()) {
    if (operation.role == Role::kCall) known.push_back(operation.name);
  }
  throw Error(sqlstate::kUnknownFunction, "unknown function \"{}\"", abbreviate(name))
      .with_hint(is_built_in(name) ? fmt::format("Write \"the {} of\" and a series.", lower(name))
                                   : did_you_mean(name, known))
      .at(place.position);
}

// Null if there is no such property. A definition may have the name of a built-in one that came
// after it.
NodePtr Resolver::portfolio_property(const std::string& name, const std::string& portfolio,
                                     const Place& place, const std::optional<Name>& stock) {
  if (const auto definition = stock ? std::nullopt : find(ObjectKind::kPortfolioProperty, name))
    return apply(*definition, {{}, false, {}}, place, {}, portfolio);
  const std::optional<std::string> function = find_portfolio_function(name);
  if (!function) return nullptr;
  if (*function == "shares" && !stock) {
    throw Error(sqlstate::kSyntax, "shares are those of one stock")
        .with_hint(fmt::format(
            R"(Write "shares of ibm in portfolio {0}", or under "for each stock", "shares in portfolio {0}".)",
            portfolio));
  }
  if (view_.periods != Periods{})
    throw Error(sqlstate::kTypeMismatch, "a portfolio has no periods");
  uses_.properties.insert(is_in_list(*function, "ret drawdown") ? "ret" : "close");
  viewed_.insert("value");
  const std::string own =
      catalog_.find_object(ObjectKind::kPortfolio, portfolio).value_or(NamedObject{}).body;
  PortfolioRead read{*function, portfolio, view_.currency.empty() ? own : view_.currency,
                     stock.has_value()};
  if (stock) {
    const bool is_named = !portfolio.empty() && !is_current_stock(*stock) &&
                          place.names().argument(*stock) == nullptr;
    read.symbol = is_named ? require_symbol_in(catalog_, portfolio, stock->text)
                           : scope_for(*stock, place).symbol;
  }
  return place.make(std::move(read));
}

NodePtr Resolver::in_bars(NodePtr read) const {
  return bars_ == Span{} ? std::move(read) : make_node(read->position, Bars{bars_, read});
}

NodePtr Resolver::read(const std::optional<std::string>& symbol, const std::string& property,
                       const Place& place) {
  uses_.properties.insert(property);
  return in_bars(under_views({symbol, property}, place));
}

NodePtr Resolver::bare_close(const std::optional<std::string>& symbol, const Place& place) {
  const std::string& close = *uses_.properties.insert(require_property(catalog_, "close")).first;
  return in_bars(under_views({symbol, close, {}, true}, place));
}

std::optional<NamedObject> Resolver::find(ObjectKind kind, std::string_view name) const {
  if (assumed_ && assumed_->first == kind && same_word(assumed_->second, name)) {
    return NamedObject{assumed_->second, ""};
  }
  return catalog_.find_object(kind, name);
}

std::vector<std::string> Resolver::portfolio_properties() const {
  return joined({portfolio_functions().begin(), portfolio_functions().end()},
                catalog_.object_names(ObjectKind::kPortfolioProperty));
}

void Resolver::throw_unknown(const std::string& name, const Scope& scope) const {
  const Names& names = *scope.names;
  std::vector<std::string> known = joined(
      names.portfolio ? portfolio_properties() : all_properties(catalog_), catalog_.symbols());
  for (const auto& [variable, series] : names.variables) known.push_back(variable);
  std::string hint = did_you_mean(name, known);
  catalog_.explain_absence(looks_misspelt(name, known));
  if (catalog_.find_object(ObjectKind::kPortfolio, name)) {
    hint = fmt::format("Did you mean \"portfolio value of {}\"?", name);
  } else if (catalog_.find_object(ObjectKind::kSaved, name)) {
    hint = "That saved result is not one series. Read it with an atom, or with SQL.";
  }
  throw Error(sqlstate::kUnknownObject, "unknown {} \"{}\"",
              scope.has_stock() || names.portfolio ? "property or symbol" : "symbol",
              abbreviate(name))
      .with_hint(hint);
}

}  // namespace mimsy::language
