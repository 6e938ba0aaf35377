// Atoms: strings such as "earnings(Symbol, Date, Surprise)", which reach into any table or view.
#pragma once

#include "mimsy/language/catalog.h"
#include "mimsy/language/lexer.h"

namespace mimsy::language {

bool is_atom(const Token& token);

// Null, and no token taken, unless a string of the form name(...) comes next.
NodePtr accept_atom(Tokens& tokens);

// An atom matched with the columns of its relation. The SQL that it writes holds only names from
// the catalog and quoted constants, and reads the relation once however many stocks there are.
class BoundAtom {
 public:
  BoundAtom(const Atom& atom, const Catalog& catalog);

  const std::string& relation() const { return relation_; }
  bool uses_symbol() const { return !symbol_column_.empty(); }

  Match match() const;
  // Each variable's name and series.
  std::vector<std::pair<std::string, Lookup>> variables() const;

 private:
  void bind(const Atom::Argument& argument, const RelationColumn& column);
  Lookup lookup(std::string_view value) const;

  std::string relation_;
  // These are SQL expressions.
  std::string date_column_;
  std::string symbol_column_;
  std::vector<std::string> filters_;
  std::vector<std::pair<std::string, std::string>> variables_;
};

}  // namespace mimsy::language
