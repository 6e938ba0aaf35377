// Replaces the names in a tree with what they stand for.
#include "mimsy/language/resolver.h"

#include <fmt/format.h>

#include "mimsy/interrupt.h"
#include "mimsy/language/aggregates.h"
#include "mimsy/language/atoms.h"
#include "mimsy/language/formula_parser.h"
#include "mimsy/language/sql_text.h"
#include "mimsy/text.h"

namespace mimsy::language {
namespace {

// What bare names mean in one query or one definition.
struct Scope {
  bool for_each = false;
  std::optional<std::string> symbol;     // the one that a definition is applied to
  std::optional<std::string> portfolio;  // likewise
  // In a definition, where the query uses it, since its own positions are in another text.
  std::optional<size_t> position;
  std::map<std::string, Lookup> variables;  // by lower-case name
  std::map<const Node*, Match> atoms;

  bool has_stock() const { return for_each || symbol; }
};

class Resolver {
 public:
  explicit Resolver(const Catalog& catalog) : catalog_(catalog) {}

  Uses take_uses() { return std::move(uses_); }

  // A variable can be used before the atom that gives it, so atoms are bound first.
  void bind_atoms(const NodePtr& node, Scope& scope) {
    for_each_child(node->form, [&](const NodePtr& child) { bind_atoms(child, scope); });
    if (node->is<Atom>()) {
      located(scope.position.value_or(node->position), [&] { bind_atom(*node, scope); });
    }
  }

  NodePtr resolve(const NodePtr& node, const Scope& scope) {
    check_interrupt();
    const Place place{scope, scope.position.value_or(node->position)};
    if (++nodes_ > kMostNodes || ++depth_ > 2 * kTallestTree) {
      throw Error(sqlstate::kTooComplex, "query is too large once its definitions are written out")
          .at(place.position);
    }
    NodePtr result =
        node->is<Atom>()
            ? place.make(scope.atoms.at(node.get()))
            : std::visit([&](const auto& form) { return resolve(form, place); }, node->form);
    --depth_;
    return result;
  }

  // Resolves a definition's body, and refuses one that comes back to itself.
  NodePtr expand(ObjectKind kind, const std::string& name, const NodePtr& body, Scope scope) {
    const std::string label =
        (kind == ObjectKind::kPortfolioProperty ? "portfolio " : "") + lower(name);
    const auto first = std::ranges::find(expanding_, label);
    if (first != expanding_.end()) {
      throw Error(sqlstate::kCycle, "\"{}\" is defined in terms of itself", name)
          .with_detail(
              fmt::format("The cycle is {}, {}.", fmt::join(first, expanding_.end(), ", "), label));
    }
    if (expanding_.size() == kDeepestNesting) {
      throw Error(sqlstate::kTooComplex, "definitions nest more than {} deep", kDeepestNesting);
    }
    expanding_.push_back(label);
    bind_atoms(body, scope);
    NodePtr result = resolve(body, scope);
    expanding_.pop_back();
    return result;
  }

  // Makes a name known as a definition before it is stored.
  void assume(ObjectKind kind, NamedObject definition) { assumed_ = {kind, std::move(definition)}; }

 private:
  struct Place {
    const Scope& scope;
    size_t position;

    NodePtr make(Node::Form form) const { return make_node(position, std::move(form)); }

    template <class Action>
    auto at(const Name& name, Action action) const {
      return located(scope.position.value_or(name.position), action);
    }
  };

  void bind_atom(const Node& node, Scope& scope) {
    const Atom& atom = std::get<Atom>(node.form);
    const BoundAtom bound(atom, catalog_, scope.symbol);
    if (bound.uses_symbol() && !scope.has_stock()) {
      throw Error(sqlstate::kSyntax, "Symbol in an atom needs \"for each stock\"")
          .with_hint("For one stock, put its symbol in quotes.");
    }
    for (const auto& [name, series] : bound.variables()) {
      if (scope.variables.try_emplace(lower(name), series).first->second.sql != series.sql) {
        throw Error(sqlstate::kAmbiguous, "\"{}\" stands for two different columns", name);
      }
    }
    scope.atoms.emplace(&node, bound.match());
    uses_.relations.insert(bound.relation());
    if (!scope.position) {
      uses_.atoms[node.position] = {atom.end, mimsy_string(bound.relation() + atom.brackets)};
    }
  }

  template <class Form>
  NodePtr resolve(const Form& form, const Place& place) {
    Node::Form copy = form;
    constexpr bool kTakesConditions = std::is_same_v<Form, Logic> || std::is_same_v<Form, Not>;
    for_each_child(copy, [&](NodePtr& child) {
      child = resolve(child, place.scope);
      if (!kTakesConditions) as_expression(child);
    });
    if (auto* aggregate = std::get_if<Aggregate>(&copy)) {
      place.at(aggregate->name, [&] { resolve_aggregate(*aggregate, catalog_); });
    }
    if constexpr (std::is_same_v<Form, Compare> || std::is_same_v<Form, Cross>) {
      const Form& test = std::get<Form>(copy);
      check_threshold(*test.left, *test.right);
      check_threshold(*test.right, *test.left);
    }
    return place.make(std::move(copy));
  }

  NodePtr resolve(const Raw& raw, const Place& place) {
    const bool outer = std::exchange(is_raw_, true);
    NodePtr result = resolve(raw.operand, place.scope);
    is_raw_ = outer;
    return result;
  }

  // A threshold such as "under 5 dollars" usually means the price on the day.
  void check_threshold(const Node& series, const Node& constant) {
    const auto* read = std::get_if<Read>(&series.form);
    const auto* number = std::get_if<Number>(&constant.form);
    if (read == nullptr || number == nullptr || number->value == 0 || !uses_.notices.empty() ||
        !catalog_.is_restated(*read))
      return;
    uses_.notices.push_back(fmt::format(
        R"({0} is restated for splits, and compared with a constant; for the price on the day, write "raw {0}")",
        read->property));
  }

  NodePtr resolve(const NamedCondition& named, const Place& place) {
    NodePtr meaning = resolve(named.name, place.scope);
    if (meaning->is_condition()) return meaning;
    throw Error(sqlstate::kSyntax, "expected a condition, but found a series")
        .with_hint(R"(Go on with a comparison, "is up", "is down" or "crosses".)")
        .at(place.position);
  }

  NodePtr resolve(const BareName& bare, const Place& place) {
    return place.at(bare.name, [&] { return resolve_bare(bare.name, place); });
  }

  // A variable comes before a property, and a property before a symbol unless it is in quotes.
  NodePtr resolve_bare(const Name& name, const Place& place) {
    const Scope& scope = place.scope;
    if (const auto variable = scope.variables.find(lower(name.text));
        variable != scope.variables.end() && !name.quoted) {
      return place.make(variable->second);
    }
    if (scope.portfolio) {
      if (NodePtr node = portfolio_property(name.text, *scope.portfolio, place)) return node;
    }
    const std::optional<std::string> property = catalog_.find_property(name.text);
    const auto definition = property ? std::nullopt : find(ObjectKind::kDefinition, name.text);
    const bool hidden =
        !name.quoted && (property || (definition && catalog_.may_hide_symbol(*definition)));
    if (const auto symbol = hidden ? std::nullopt : catalog_.find_symbol(name.text)) {
      return read(symbol, require_property(catalog_, "close"), place);
    }
    if (definition) {
      return apply(ObjectKind::kDefinition, *definition,
                   {scope.for_each, scope.symbol, {}, {}, {}, {}}, place);
    }
    if (!property) throw_unknown(name.text, scope);
    if (scope.has_stock()) return read(scope.symbol, *property, place);
    const std::string& needy =
        expanding_.empty() || scope.portfolio ? name.text : expanding_.front();
    throw Error(sqlstate::kSyntax, "property \"{}\" needs a symbol", needy)
        .with_hint(fmt::format(
            R"(Write "{} of" and a symbol, or begin the query with "for each stock".)", needy));
  }

  NodePtr resolve(const PropertyOf& form, const Place& place) {
    const std::string& name = form.property.text;
    const bool stored =
        place.at(form.property, [&] { return catalog_.find_property(name).has_value(); });
    const auto definition = stored ? std::nullopt : find(ObjectKind::kDefinition, name);
    if (!stored && !definition && catalog_.find_object(ObjectKind::kAggregate, name)) {
      return resolve(Aggregate{form.property, {}, place.make(BareName{form.symbol}), {}}, place);
    }
    if (!stored && !definition && catalog_.find_object(ObjectKind::kPortfolio, form.symbol.text) &&
        !catalog_.find_symbol(form.symbol.text)) {
      return resolve(PortfolioProperty{form.property, form.symbol}, place);
    }
    const std::string property =
        definition ? "" : place.at(form.property, [&] { return require_property(catalog_, name); });
    const std::string symbol =
        place.at(form.symbol, [&] { return require_symbol(catalog_, form.symbol.text); });
    if (!definition) return read(symbol, property, place);
    return apply(ObjectKind::kDefinition, *definition, {false, symbol, {}, {}, {}, {}}, place);
  }

  NodePtr resolve(const PortfolioProperty& form, const Place& place) {
    const std::string portfolio =
        place.at(form.portfolio, [&] { return require_portfolio(catalog_, form.portfolio.text); });
    return place.at(form.property, [&] {
      const std::string& name = form.property.text;
      if (NodePtr node = portfolio_property(name, portfolio, place)) return node;
      throw Error(sqlstate::kUnknownProperty, "unknown portfolio property \"{}\"", abbreviate(name))
          .with_hint(did_you_mean(name, portfolio_properties()));
    });
  }

  // Null if there is no such property.
  NodePtr portfolio_property(const std::string& name, const std::string& portfolio,
                             const Place& place) {
    if (is_portfolio_function(name)) {
      uses_.properties.insert("close");
      return place.make(PortfolioRead{lower(name), portfolio});
    }
    const auto definition = find(ObjectKind::kPortfolioProperty, name);
    if (!definition) return nullptr;
    return apply(ObjectKind::kPortfolioProperty, *definition, {false, {}, portfolio, {}, {}, {}},
                 place);
  }

  NodePtr apply(ObjectKind kind, const NamedObject& definition, Scope scope, const Place& place) {
    scope.position = place.position;
    return located(place.position, [&] {
      Tokens tokens(definition.body, catalog_.today());
      const NodePtr body = parse_formula(tokens);
      tokens.expect_end();
      return expand(kind, definition.name, body, std::move(scope));
    });
  }

  NodePtr read(const std::optional<std::string>& symbol, const std::string& property,
               const Place& place) {
    uses_.properties.insert(property);
    return place.make(Read{symbol, property, is_raw_});
  }

  std::optional<NamedObject> find(ObjectKind kind, std::string_view name) const {
    if (assumed_ && assumed_->first == kind && same_word(assumed_->second.name, name)) {
      return assumed_->second;
    }
    return catalog_.find_object(kind, name);
  }

  std::vector<std::string> portfolio_properties() const {
    return joined({"value", "position"}, catalog_.object_names(ObjectKind::kPortfolioProperty));
  }

  [[noreturn]] void throw_unknown(const std::string& name, const Scope& scope) const {
    std::vector<std::string> known = joined(
        scope.portfolio ? portfolio_properties() : all_properties(catalog_), catalog_.symbols());
    for (const auto& [variable, series] : scope.variables) known.push_back(variable);
    std::string hint = did_you_mean(name, known);
    catalog_.explain_absence(looks_misspelt(name, known));
    if (catalog_.find_object(ObjectKind::kPortfolio, name)) {
      hint = fmt::format("Did you mean \"portfolio value of {}\"?", name);
    } else if (catalog_.find_object(ObjectKind::kSaved, name)) {
      hint = "That saved result is not one series. Read it with an atom, or with SQL.";
    }
    throw Error(sqlstate::kUnknownObject, "unknown {} \"{}\"",
                scope.has_stock() || scope.portfolio ? "property or symbol" : "symbol",
                abbreviate(name))
        .with_hint(hint);
  }

  const Catalog& catalog_;
  Uses uses_;
  std::optional<std::pair<ObjectKind, NamedObject>> assumed_;
  std::vector<std::string> expanding_;
  bool is_raw_ = false;
  size_t nodes_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Uses resolve(Query& query, const Catalog& catalog) {
  Resolver resolver(catalog);
  Scope scope;
  scope.for_each = query.for_each;
  for (const NodePtr& atom : query.atoms) resolver.bind_atoms(atom, scope);
  if (query.condition) resolver.bind_atoms(query.condition, scope);
  for (Attribute& attribute : query.attributes) {
    attribute.expression = as_expression(resolver.resolve(attribute.expression, scope));
  }
  if (query.condition) query.condition = resolver.resolve(query.condition, scope);
  return resolver.take_uses();
}

Uses resolve(Define& define, const Catalog& catalog) {
  const ObjectKind kind =
      define.portfolio ? ObjectKind::kPortfolioProperty : ObjectKind::kDefinition;
  Resolver resolver(catalog);
  // Any use of the name inside its own body is a cycle, so the body here never counts.
  resolver.assume(kind, {define.name.text, "0"});
  Scope scope;
  scope.for_each = !define.portfolio;
  if (define.portfolio) scope.portfolio = "";
  define.body = resolver.expand(kind, define.name.text, define.body, std::move(scope));
  return resolver.take_uses();
}

}  // namespace mimsy::language
