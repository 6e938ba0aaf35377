// The class behind resolve(), which only resolver.cpp and name_resolver.cpp use.
#pragma once

#include "mimsy/language/latest.h"
#include "mimsy/language/scope.h"

namespace mimsy::language {

class Resolver {
 public:
  Resolver(const Query& query, const Catalog& catalog)
      : catalog_(catalog), latest_(query, catalog) {}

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
  NodePtr resolve(const CrossSection& written, const Place& place);
  NodePtr resolve(const Raw& raw, const Place& place);
  NodePtr resolve(const Recent& recent, const Place& place);
  NodePtr resolve(const NamedCondition& named, const Place& place);
  Universe resolve(Universe universe, const Names& names) const;
  void resolve(Key& key, const Scope& scope);
  void check_threshold(const Node& series, const Node& constant);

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
                             const Place& place);
  NodePtr apply(const NamedObject& definition, const Scope& scope, const Place& place,
                std::span<const NodePtr> arguments = {}, std::optional<std::string> portfolio = {});
  NodePtr expand(const std::string& name, const NodePtr& body, Names names, Scope scope);
  NodePtr read(const std::optional<std::string>& symbol, const std::string& property,
               const Place& place);
  std::optional<NamedObject> find(ObjectKind kind, std::string_view name) const;
  std::vector<std::string> portfolio_properties() const;
  [[noreturn]] void throw_unknown(const std::string& name, const Scope& scope) const;

  const Catalog& catalog_;
  LatestDates latest_;
  Uses uses_;
  std::vector<std::string> listed_;  // the query's stocks, if it lists them
  // The definition that is being created, which counts as existing so that cycles are found.
  std::optional<std::pair<ObjectKind, std::string>> assumed_;
  bool is_raw_ = false;
  size_t nodes_ = 0;
  size_t depth_ = 0;
};

}  // namespace mimsy::language
