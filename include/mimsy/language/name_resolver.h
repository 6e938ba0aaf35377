// The resolver's own classes: the names that a text gives, and the resolver itself.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/latest_dates.h"
#include "mimsy/language/resolver.h"
#include "mimsy/language/statement.h"

namespace mimsy::language {

// The names that one query, or one use of a definition, introduces.
struct Names {
  // An argument that is not known yet has no node.
  struct Argument {
    NodePtr node;
    const Names* names;
  };

  // Binds a tree's atoms. Call this before resolving, since a variable may precede its atom.
  void bind_atoms(const NodePtr& node, const Catalog& catalog, Uses& uses);

  const Lookup* variable(const Name& name) const;
  const Argument* argument(const Name& name) const;
  // Whether it is an argument, an atom's variable or an attribute.
  bool gives(const Name& name) const;
  // Gives `name`, or if it is an argument, the name passed for it. Nothing if a formula was passed.
  std::optional<Name> plain(const Name& name) const;
  // Whether `name` is an argument whose value is unknown, as when a definition is being created.
  bool is_open(const Name& name) const;

  // Inside a definition, where the query uses it. Errors point there, as the body is another text.
  std::optional<size_t> position;
  std::vector<std::string> definitions;  // the chain of definitions being expanded
  std::optional<std::string> portfolio;  // the one that a definition is applied to
  bool is_indicator = false;             // whose words are all the built-in ones
  bool is_recursive = false;
  std::map<std::string, Argument> arguments;
  std::map<std::string, Lookup> variables;
  std::map<const Node*, Match> atoms;
  std::map<std::string, NodePtr> attributes;  // resolved, by the names that "as" gives
};

struct Scope {
  bool has_stock() const { return for_each || symbol; }
  Scope applied_to(const std::optional<std::string>& stock) const { return {names, !stock, stock}; }

  const Names* names;
  bool for_each;
  std::optional<std::string> symbol;  // the one that a definition is applied to
};

class Resolver {
 public:
  Resolver(const Query& query, const Catalog& catalog)
      : catalog_(catalog), latest_(query, catalog), stocks_(&query.universe) {}

  // `query` must be the one that was passed to the constructor.
  Uses run(Query& query);
  Uses run(Define& define);

 private:
  struct Place {
    const Scope& scope;
    const Node& node;
    size_t position;

    const Names& names() const { return *scope.names; }
    NodePtr make(Node::Form form) const {
      return make_node(position, std::move(form), node.phrase);
    }
    template <class Action>
    auto at(const Name& name, Action action) const {
      return located(names().position.value_or(name.position), action);
    }
  };

  // In resolver.cpp.
  NodePtr resolve(const NodePtr& node, const Scope& scope);
  NodePtr resolve_like(const NodePtr& node, const Scope& scope);
  template <class Form>
  NodePtr resolve(const Form& form, const Place& place);
  NodePtr resolve(const Aggregate& written, const Place& place);
  NodePtr resolve(const Recent& recent, const Place& place);
  NodePtr resolve(const HasLabel& written, const Place& place);
  NodePtr resolve(const NamedCondition& named, const Place& place);
  Universe resolve(Universe universe, const Names& names);
  void resolve(Key& key, const Scope& scope);
  void resolve(Top& top, const Scope& scope);
  void resolve_extent(Aggregate& aggregate, const Scope& scope);
  NodePtr as_returns(const NodePtr& operand, std::string_view aggregate);
  void note_latest_date(const Query& query);
  void check_threshold(const Node& series, const Node& constant);

  // In section_resolver.cpp.
  NodePtr resolve(const CrossSection& written, const Place& place);
  void resolve_neutral(CrossSection& section, const Place& place);
  void resolve_analysis(Query& query);

  // In view_resolver.cpp.
  NodePtr resolve(const Viewed& viewed, const Place& place);
  NodePtr with_view(const Viewed& viewed, size_t position,
                    const std::function<NodePtr()>& resolve_operand);
  // Gives the read the views that are in force.
  NodePtr under_views(Read read, const Place& place);

  // In currency_checks.cpp. `verb` completes "... cannot be", and the stocks are `stocks_`.
  std::vector<std::string> currencies_in(const Universe& stocks) const;
  // Whether the stocks that share a value in this column of the master share their currency too.
  bool keeps_currencies_apart(std::string_view label) const;
  void require_one_currency(const Node& node, std::string_view verb) const;
  void require_one_currency(const Node& a, const Node& b, std::string_view verb) const;

  // In band_resolver.cpp.
  NodePtr resolve(const Bands& written, const Place& place);
  // Null unless the name is of a definition that has bands.
  NodePtr bands_named(const Name& name, const Scope& scope);
  // The condition that the current stock is in the band of this name, or null if there is none.
  NodePtr find_band(const std::string& name, size_t position);
  static NodePtr in_band(const NodePtr& bands, std::string_view name);
  NodePtr across_bands(const CrossSection& section, const Name& name, const Place& place);

  // In definition_resolver.cpp.
  std::optional<NamedObject> definition_named(std::string_view name, const Names& names) const;
  NodePtr apply(const NamedObject& definition, const Scope& scope, const Place& place,
                std::span<const NodePtr> arguments = {}, std::optional<std::string> portfolio = {});
  NodePtr apply_as_aggregate(const NamedObject& definition, const Aggregate& written,
                             const Place& place);
  NodePtr apply_to_stock(const NamedObject& definition, const NodePtr& stock,
                         std::span<const NodePtr> arguments, const Place& place);
  NodePtr expand(const std::string& name, const NodePtr& body, Names names, Scope scope);
  NodePtr resolve(const Recursive& recursive, const Place& place);
  // Null unless it is the previous value of the definition that is being expanded.
  static NodePtr as_previous(const Offset& offset, const Place& place);

  // In backtest_resolver.cpp.
  void resolve(Backtest& backtest);
  void resolve(Strategy& strategy, Day first, const std::string& currency);
  void refuse_latest_in_backtest(size_t position) const;

  // In name_resolver.cpp.
  NodePtr resolve(const Atom& atom, const Place& place);
  NodePtr resolve(const BareName& bare, const Place& place);
  NodePtr resolve(const PropertyOf& form, const Place& place);
  NodePtr resolve(const PortfolioProperty& form, const Place& place);
  NodePtr resolve(const Call& call, const Place& place);
  NodePtr resolve_bare(const Name& name, const Place& place);
  bool means_aggregate(const PropertyOf& form, const Names& names) const;
  bool is_property(std::string_view name) const;
  Scope scope_for(const Name& symbol, const Place& place) const;
  NodePtr portfolio_property(const std::string& name, const std::string& portfolio,
                             const Place& place, const std::optional<Name>& stock = {});
  NodePtr resolve_function(const Call& call, const Scope& scope, const Place& place);
  NodePtr in_bars(NodePtr read) const;
  NodePtr read(const std::optional<std::string>& symbol, const std::string& property,
               const Place& place);
  NodePtr bare_close(const std::optional<std::string>& symbol, const Place& place);
  std::optional<NamedObject> find(ObjectKind kind, std::string_view name) const;
  std::vector<std::string> portfolio_properties() const;
  [[noreturn]] void throw_unknown(const std::string& name, const Scope& scope) const;

  const Catalog& catalog_;
  LatestDates latest_;
  Uses uses_;
  std::vector<std::string> listed_;  // the query's stocks, if it lists them
  // The definition that is being created, which counts as existing so that cycles are found.
  std::optional<std::pair<ObjectKind, std::string>> assumed_;
  const Universe* stocks_;  // those that the current stock is one of
  View view_;
  // Since the innermost view began: the properties that have been read.
  std::set<std::string> viewed_;
  Span bars_;  // that a definition is applied to, as in "the 14 day adx of weekly ibm"
  bool is_backtest_ = false;
  size_t nodes_ = 0;
  size_t most_nodes_ = kMostNodes;
  size_t depth_ = 0;
  size_t bands_open_ = 0;  // how many bands are being resolved for use as groups
};

// The conditions that a stock is in each of the bands, in order.
std::vector<NodePtr> band_conditions(const NodePtr& bands);

void require_condition(const Node& operand, std::string_view aggregate);
// As Names::plain(), but a formula is an error.
Name plain_name(const Name& name, const Names& names);

// Throws if a resolved formula reads days after those that it is judged on, from `first`. `whose`
// completes "... cannot read the future".
void refuse_future(const Node& formula, Day first, std::string_view whose);

}  // namespace mimsy::language
