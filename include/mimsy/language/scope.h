// What the names in a query or a definition mean.
#pragma once

#include "mimsy/language/resolver.h"

namespace mimsy::language {

// The names that one text gives.
struct Names {
  // An argument that is not known yet has no node.
  struct Argument {
    NodePtr node;
    const Names* names;
  };

  // Finds the atoms in a tree. A variable can be used before its atom, so this comes first.
  void bind_atoms(const NodePtr& node, const Catalog& catalog, Uses& uses);

  const Lookup* variable(const Name& name) const;
  const Argument* argument(const Name& name) const;
  // The name itself, or the one that is passed for it. Nothing if something else is.
  std::optional<Name> plain(const Name& name) const;
  // Whether it stands for an argument that is not known yet.
  bool is_open(const Name& name) const;

  // In a definition, where the query uses it, since its own positions are in another text.
  std::optional<size_t> position;
  std::vector<std::string> definitions;  // those that led here
  std::optional<std::string> portfolio;  // the one that a definition is applied to
  std::map<std::string, Argument> arguments;
  std::map<std::string, Lookup> variables;
  std::map<const Node*, Match> atoms;
  std::map<std::string, NodePtr> attributes;  // resolved, by the names that "as" gives
};

struct Scope {
  bool has_stock() const { return for_each || symbol; }
  Scope applied_to(std::optional<std::string> stock) const { return {names, !stock, stock}; }

  const Names* names;
  bool for_each;
  std::optional<std::string> symbol;  // the one that a definition is applied to
};

}  // namespace mimsy::language
