// What the names in a query or a definition mean.
#include "mimsy/language/scope.h"

#include "mimsy/language/atoms.h"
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

}  // namespace mimsy::language
