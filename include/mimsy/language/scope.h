// What the names in a query or a definition mean.
#pragma once

#include "mimsy/language/resolver.h"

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
  // Gives `name`, or if it is an argument, the name passed for it. Nothing if a formula was passed.
  std::optional<Name> plain(const Name& name) const;
  // Whether `name` is an argument whose value is unknown, as when a definition is being created.
  bool is_open(const Name& name) const;

  // Inside a definition, where the query uses it. Errors point there, as the body is another text.
  std::optional<size_t> position;
  std::vector<std::string> definitions;  // the chain of definitions being expanded
  std::optional<std::string> portfolio;  // the one that a definition is applied to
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

}  // namespace mimsy::language
